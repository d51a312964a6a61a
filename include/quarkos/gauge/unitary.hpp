#pragma once

/// \file
/// Ways to fill a field with SU(3) links. Compiled for double and float.

#include <quarkos/field/field.hpp>
#include <quarkos/kernel/random.hpp>

namespace quarkos {

/// Rounding explains a smaller distance from SU(3), and only a wrong field a larger one.
inline constexpr double default_su3_tolerance = 1e-3;

/// Replaces each link by the SU(3) matrix that Gram-Schmidt makes of its first two rows, as MILC
/// does on reading a file. Collective: it refuses links that hold NaN, have no such matrix or lie
/// further from it than `tolerance` in the Frobenius norm, and then changes none.
template <DoubleOrFloat Real, class Space>
void reunitarize(const ExecutionSpace<Space>& exec, const LinkField<Real, Space>& links,
                 double tolerance = default_su3_tolerance);

/// The furthest that reunitarize() would move a link, in the Frobenius norm. A link that it cannot
/// move counts with its distance from 1, and one that is not finite as infinity. Collective.
template <DoubleOrFloat Real, class Space>
double distance_from_su3(const ExecutionSpace<Space>& exec, const LinkField<Real, Space>& links);

/// Sets each link to the reunitarised 1 + roughness × G, for a Gaussian matrix G. A
/// roughness of 0 gives unit links, 0.2 a smooth field, and a large one nears the Haar measure.
template <DoubleOrFloat Real, class Space>
void fill_random_links(const ExecutionSpace<Space>& exec, const LinkField<Real, Space>& links,
                       Seed seed, double roughness);

}  // namespace quarkos
