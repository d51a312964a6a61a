#pragma once

/// \file
/// Ways to fill a field with SU(3) links. Compiled for double and float.

#include <cstdint>
#include <limits>

#include <quarkos/field/field.hpp>

namespace quarkos {

/// Replaces each link by the SU(3) matrix that Gram-Schmidt makes of its first two rows, as MILC
/// does on reading a file. Collective: it refuses links that hold NaN, have no such matrix or lie
/// further from it than `tolerance` in the Frobenius norm, and then changes none.
template <DoubleOrFloat Real, class Space>
void reunitarize(const ExecutionSpace<Space>& exec, const LinkField<Real, Space>& links,
                 double tolerance = std::numeric_limits<double>::infinity());

/// Sets each link to the reunitarised 1 + roughness × G, with G as from fill_gaussian(). A
/// roughness of 0 gives unit links, 0.2 a smooth field, and a large one nears the Haar measure.
template <DoubleOrFloat Real, class Space>
void fill_random_links(const ExecutionSpace<Space>& exec, const LinkField<Real, Space>& links,
                       std::uint64_t seed, double roughness);

}  // namespace quarkos
