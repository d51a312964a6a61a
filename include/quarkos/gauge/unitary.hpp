#pragma once

/// \file
/// Ways to fill a field with SU(3) links. Compiled for double and float.

#include <cstdint>

#include <quarkos/field/field.hpp>

namespace quarkos {

/// Replaces each link by the SU(3) matrix that Gram-Schmidt makes of its first two rows, as MILC
/// does on reading a file. Collective: it refuses links that hold NaN or have no such matrix, and
/// then changes none.
template <class Real, class Space>
void reunitarize(const ExecutionSpace<Space>& exec, const LinkField<Real, Space>& links);

/// Sets each link to the reunitarised 1 + roughness × G, with G as from fill_gaussian(). A
/// roughness of 0 gives unit links, 0.2 a smooth field, and a large one nears the Haar measure.
template <class Real, class Space>
void fill_random_links(const ExecutionSpace<Space>& exec, const LinkField<Real, Space>& links,
                       std::uint64_t seed, double roughness);

}  // namespace quarkos
