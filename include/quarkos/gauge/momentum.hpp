#pragma once

/// \file
/// The momenta H of molecular dynamics, and how they move the links: dU/dτ = H U.

#include <quarkos/field/field.hpp>
#include <quarkos/kernel/random.hpp>
#include <quarkos/kernel/reduce.hpp>

namespace quarkos {

/// Draws traceless anti-Hermitian momenta with the weight exp(−kinetic energy). They depend on the
/// seed, the global site and the direction, and not on the rank grid.
template <DoubleOrFloat Real, class Space>
void fill_gaussian_momenta(const ExecutionSpace<Space>& exec,
                           const MomentumField<Real, Space>& momentum, Seed seed);

/// −Σ tr H² / 2 over the whole lattice, in double. Collective.
template <class Format, class Space>
inline double kinetic_energy(const ExecutionSpace<Space>& exec,
                             const MomentumField<Format, Space>& momentum) {
  return norm2(exec, momentum) / 2;
}

/// U ← exp(step × H) U on the interior, to rounding for any size of step × H. A trace of H is
/// ignored. The links may have any conventions, which they keep.
template <DoubleOrFloat Real, class Space>
void update_links(const ExecutionSpace<Space>& exec, const LinkField<Real, Space>& links,
                  const MomentumField<Real, Space>& momentum, double step);

}  // namespace quarkos
