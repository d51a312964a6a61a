#pragma once

/// \file
/// What is done to sources and propagators before and in a contraction. All calls are collective,
/// and take fields on all sites with any number of components.

#include <array>
#include <complex>
#include <optional>
#include <vector>

#include <quarkos/field/field.hpp>

namespace quarkos {

struct GaussianSmearing {
  double width;
  int steps;
  /// If set, the other time slices stay as they are.
  std::optional<int> time = {};
};

/// v ← (1 + width² Δ / (16 steps))^steps v, which nears a Gaussian of that width. Δ is the spatial
/// Laplacian with hops of two links, so each site keeps its place in its hypercube. Staggered
/// phases in the links cancel.
void gaussian_smear(const Kokkos::DefaultExecutionSpace& exec, const VectorField<double>& vectors,
                    const LinkField<double>& links, const GaussianSmearing& smearing);

enum class Sense { forwards, backwards, both };

/// out(x) = U_μ(x) in(x+μ), or U_μ(x−μ)† in(x−μ), or the mean of the two.
void transport(const Kokkos::DefaultExecutionSpace& exec, const VectorField<double>& out,
               const VectorField<double>& in, const LinkField<double>& links, Axis axis,
               Sense sense);

/// Γ_spin ⊗ Γ_taste. Bit μ of each tells whether it has the factor γ_μ, so 15 is γ5.
struct SpinTaste {
  int spin;
  int taste;
};

/// The operator, in MILC's signs, for the antiquark of a contraction:
///
///     out = ε A (Π_{μ in spin} s_μ) in,   with   ε = (−1)^(x+y+z+t)   and   s_μ = ε (−1)^(x_μ).
///
/// A is the antisymmetrised product of s_μ times the transport in both senses, over the axes in
/// which spin and taste differ. For two it is xy, yz, zx or one with t last, and for more the
/// lowest axis acts first. Coordinates count from the origin. The links contain the staggered
/// phases, and a local operator does not read them.
void apply_spin_taste(const Kokkos::DefaultExecutionSpace& exec, const VectorField<double>& out,
                      const VectorField<double>& in, const LinkField<double>& links,
                      const SpinTaste& gammas, const Coords& origin = {});

/// The part of exp(iθ) that is even in θ, the odd one, or all of it.
enum class Wave { cosine, i_sine, exponential };

/// The product over x, y and z of a wave with θ = 2π `periods` (x − origin) / extent.
struct PlaneWave {
  std::array<int, 3> periods = {};
  std::array<Wave, 3> waves = {Wave::exponential, Wave::exponential, Wave::exponential};
  std::array<int, 3> origin = {};
};

/// For each time slice, the sum of the wave times a†b over its sites and the components.
std::vector<std::complex<double>> contract(const Kokkos::DefaultExecutionSpace& exec,
                                           const VectorField<double>& a,
                                           const VectorField<double>& b,
                                           const PlaneWave& wave = {});

}  // namespace quarkos
