#include "force_check.hpp"

#include <algorithm>
#include <cmath>

#include <quarkos/algebra/su3.hpp>
#include <quarkos/dirac/staggered.hpp>
#include <quarkos/gauge/momentum.hpp>
#include <quarkos/kernel/for_each.hpp>

namespace quarkos::cli {

using Links = LinkField<double>;
using Momenta = MomentumField<double>;

/// Where V†V has a small eigenvalue λ, Φ bends within a step of √λ, and the force's rounding error
/// grows as 1/λ. A direction that shrinks with λ keeps both in bounds.
struct WeighSites {
  template <class X>
  KOKKOS_FUNCTION void operator()(const X& x, const auto& weights, const auto& v) const {
    constexpr double harmless_eigenvalue = 1e-4;
    typename X::Number weight(1);
    for (int mu = 0; mu < 4; ++mu) {
      const auto link = v(x, mu);
      const auto square = adjoint(link) * link;
      // The ratio of the last two invariants lies between λ/3 and λ.
      const auto eigenvalue =
          2 * norm2(determinant(link)) / (norm2(link) * norm2(link) - norm2(square));
      weight = fmin(weight, fabs(eigenvalue) / harmless_eigenvalue);
    }
    weights.store(x, weight);
  }
};

/// A link enters V on the 3⁴ sites around it, and takes the least of their weights.
struct DampMomenta {
  template <class X>
  KOKKOS_FUNCTION void operator()(const X& x, const auto& damped, const auto& momenta,
                                  const auto& weights) const {
    typename X::Number weight(1);
    for (int i = 0; i < 81; ++i) {
      X y = x;
      for (int axis = 0, digits = i; axis < 4; ++axis, digits /= 3)
        y = hop(y, axis, digits % 3 - 1);
      weight = fmin(weight, weights(y));
    }
    for (int mu = 0; mu < 4; ++mu) damped.store(x, mu, weight * momenta(x, mu));
  }
};

namespace {

struct Direction {
  Momenta a;
  double typical_derivative;  ///< the root mean square of Σ tr(A P) over all seeds
};

Direction random_direction(const Exec& exec, const Links& v, const Momenta& force, Seed seed) {
  const Lattice& lattice = v.lattice();
  const RealField<double> weights(exec, lattice);
  for_each_site(exec, "quarkos::cli::weigh_sites", lattice, write(weights), read(v), WeighSites{});

  const Momenta damped(exec, lattice);
  const auto damp = [&](const Momenta& momenta) {
    for_each_site(exec, Loop("quarkos::cli::damp_momenta").with_tuning(false), lattice,
                  write(damped), read(momenta, in_place), read(weights, reach(1, Corners::all)),
                  DampMomenta{});
  };
  damp(force);
  const double typical = std::sqrt(norm2(exec, damped));  // the noise has variance 1
  fill_gaussian_momenta(exec, damped, seed);
  damp(damped);
  exec.fence();  // the weights end here
  return {damped, typical};
}

}  // namespace

ForceCheck check_force(const Exec& exec, const Links& links,
                       const std::vector<ForceTerm<double>>& terms, const Momenta& force,
                       Seed seed) {
  const Lattice& lattice = links.lattice();
  const std::vector<double> epsilons = distinct_naik_epsilons(terms);
  Hisq<double> hisq(exec, lattice, {.naik_epsilons = epsilons});
  hisq.smear(links);
  const Direction direction = random_direction(exec, hisq.v(), force, seed);

  const Links moved(exec, lattice);
  const VectorField<double> image(exec, lattice, {.parity = Parity::even});
  StaggeredDslash<double> dslash(exec, hisq.fat_links(), hisq.long_links());

  // Φ = 2 Σ_k a_k Re Σ_{x even} X_k(x)† (D_k X_k)(x)
  const auto action_at = [&](double h) {
    copy(exec, moved, links);
    update_links(exec, moved, direction.a, h);
    hisq.smear(moved);
    double action = 0;
    for (std::size_t i = 0; i < epsilons.size(); ++i) {
      dslash.set_links(hisq.fat_links(i), hisq.long_links(i));
      for (const auto& term : terms) {
        if (term.naik_epsilon != epsilons[i]) continue;
        dslash.apply(image, term.vector);
        action += 2 * term.residue * inner_product(exec, term.vector, image).real();
      }
    }
    return action;
  };

  constexpr double h = 1e-5;
  const double near = action_at(h) - action_at(-h);
  const double far = action_at(2 * h) - action_at(-2 * h);
  const double numeric = (8 * near - far) / (12 * h);
  const double analytic = -inner_product(exec, direction.a, force).real();  // A† = −A
  return {
      analytic, numeric,
      std::fabs(numeric - analytic) / std::max(std::fabs(analytic), direction.typical_derivative)};
}

}  // namespace quarkos::cli
