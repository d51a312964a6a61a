#include "force_check.hpp"

#include <algorithm>
#include <cmath>

#include <quarkos/core/su3.hpp>
#include <quarkos/dirac/staggered.hpp>
#include <quarkos/gauge/momentum.hpp>
#include <quarkos/halo/halo.hpp>

namespace quarkos::cli {

using Links = LinkField<double>;
using Momenta = MomentumField<double>;
/// One number a site, as the real part of the first entry.
using Weights = VectorField<double>;

/// Where V†V has a small eigenvalue λ, Φ bends within a step of √λ, and the force's rounding error
/// grows as 1/λ. A direction that shrinks with λ keeps both in bounds.
struct WeighSites {
  Weights::accessor_type weights;
  Links::accessor_type v;
  Box box;

  KOKKOS_FUNCTION void operator()(std::int64_t site) const {
    constexpr double harmless_eigenvalue = 1e-4;
    const Coords x = box.site(site);
    double weight = 1;
    for (int mu = 0; mu < 4; ++mu) {
      const auto link = v(x, mu);
      const auto square = adjoint(link) * link;
      // The ratio of the last two invariants lies between λ/3 and λ.
      const double eigenvalue =
          2 * norm2(determinant(link)) / (norm2(link) * norm2(link) - norm2(square));
      weight = std::fmin(weight, std::fabs(eigenvalue) / harmless_eigenvalue);
    }
    ColorVector<double> entry{};
    entry[0].re = weight;
    weights.store(x, 0, entry);
  }
};

/// A link enters V on the 3⁴ sites around it, and takes the least of their weights.
struct DampMomenta {
  Momenta::accessor_type damped, momenta;
  Weights::accessor_type weights;
  Box box;

  KOKKOS_FUNCTION void operator()(std::int64_t site) const {
    const Coords x = box.site(site);
    const Box around{x - Coords{1, 1, 1, 1}, x + Coords{2, 2, 2, 2}};
    double weight = 1;
    for (int i = 0; i < around.volume(); ++i) {
      weight = std::fmin(weight, weights(around.site(i))[0].re);
    }
    for (int mu = 0; mu < 4; ++mu) damped.store(x, mu, weight * momenta(x, mu));
  }
};

namespace {

template <class Kernel>
void for_each_site(const Exec& exec, const char* name, const Kernel& kernel) {
  Kokkos::parallel_for(name, Kokkos::RangePolicy<Exec>(exec, 0, kernel.box.volume()), kernel);
}

struct Direction {
  Momenta a;
  double typical_derivative;  ///< the root mean square of Σ tr(A P) over all seeds
};

Direction random_direction(const Exec& exec, const Links& v, const Momenta& force, Seed seed) {
  const Lattice& lattice = v.lattice();
  const Box box = lattice.geometry().local_box();
  const Weights weights(exec, lattice, {.border = lattice.border(1)});
  for_each_site(exec, "quarkos::cli::weigh_sites",
                WeighSites{weights.accessor(), v.accessor(), box});
  Halo<Weights> halo(exec, weights);
  halo.exchange(weights);

  const Momenta damped(exec, lattice);
  const auto damp = [&](const Momenta& momenta) {
    for_each_site(exec, "quarkos::cli::damp_momenta",
                  DampMomenta{damped.accessor(), momenta.accessor(), weights.accessor(), box});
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
