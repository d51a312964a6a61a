#include "force_check.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include <quarkos/core/su3.hpp>
#include <quarkos/dirac/staggered.hpp>
#include <quarkos/field/random.hpp>
#include <quarkos/field/reduce.hpp>

#include "commands.hpp"

namespace quarkos::cli {

using Links = LinkField<double>;
using Momenta = MomentumField<double>;

struct TakeAlgebraPart {
  Momenta::accessor_type direction;
  Links::accessor_type noise;
  Box box;

  KOKKOS_FUNCTION void operator()(std::int64_t site) const {
    const Coords x = box.site(site);
    for (int mu = 0; mu < 4; ++mu) direction.store(x, mu, traceless_antihermitian(noise(x, mu)));
  }
};

/// moved = e^{hA} links, to the fourth order, which is exact in double for |hA| below 1e-3.
struct MoveLinks {
  Links::accessor_type moved, links;
  Momenta::accessor_type direction;
  Box box;
  double h;

  KOKKOS_FUNCTION void operator()(std::int64_t site) const {
    const Coords x = box.site(site);
    for (int mu = 0; mu < 4; ++mu) {
      const auto a = direction(x, mu);
      const auto u = links(x, mu);
      auto sum = u;
      for (int order = 4; order > 0; --order) sum = u + (h / order) * (a * sum);
      moved.store(x, mu, sum);
    }
  }
};

namespace {

template <class Kernel>
void for_each_site(const Exec& exec, const char* name, const Kernel& kernel) {
  Kokkos::parallel_for(name, Kokkos::RangePolicy<Exec>(exec, 0, kernel.box.volume()), kernel);
}

Momenta random_direction(const Exec& exec, const Lattice& lattice, std::uint64_t seed) {
  const Links noise(exec, lattice);
  fill_gaussian(exec, noise, seed);
  Momenta direction(exec, lattice);
  for_each_site(
      exec, "quarkos::cli::random_direction",
      TakeAlgebraPart{direction.accessor(), noise.accessor(), lattice.geometry().local_box()});
  exec.fence();  // the noise ends here
  return direction;
}

template <class Kind, class Real>
Field<Kind, double> in_double(const Exec& exec, const Field<Kind, Real>& field) {
  if constexpr (std::is_same_v<Real, double>) {
    return field;
  } else {
    Field<Kind, double> wide(exec, field.lattice());
    copy(exec, wide, field);
    return wide;
  }
}

double finite_difference(const Exec& exec, const Links& links,
                         const std::vector<ForceTerm<double>>& terms, const Momenta& direction) {
  const Lattice& lattice = links.lattice();
  const std::vector<double> epsilons = distinct_naik_epsilons(terms);
  Hisq<double> hisq(exec, lattice, {.naik_epsilons = epsilons});
  const Links moved(exec, lattice);
  const VectorField<double> image(exec, lattice, {.parity = Parity::even});

  // Φ = 2 Σ_k a_k Re Σ_{x even} X_k(x)† (D_k X_k)(x)
  const auto action_at = [&](double h) {
    for_each_site(exec, "quarkos::cli::move_links",
                  MoveLinks{moved.accessor(), links.accessor(), direction.accessor(),
                            lattice.geometry().local_box(), h});
    hisq.smear(moved);
    double action = 0;
    for (std::size_t i = 0; i < epsilons.size(); ++i) {
      StaggeredDslash<double> dslash(exec, hisq.fat_links(i), hisq.long_links(i));
      for (const auto& term : terms) {
        if (term.naik_epsilon != epsilons[i]) continue;
        dslash.apply(image, term.vector);
        action += 2 * term.residue * inner_product(exec, term.vector, image).real();
      }
    }
    return action;
  };

  // Of fourth order and with a small step, as Φ bends sharply where a link of V is nearly singular.
  constexpr double h = 1e-5;
  double derivative = 0;
  for (const auto& [steps, weight] : {std::pair{1, 8}, {-1, -8}, {2, -1}, {-2, 1}}) {
    derivative += weight * action_at(steps * h);
  }
  return derivative / (12 * h);
}

}  // namespace

template <class Real>
ForceCheck check_force(const Exec& exec, const LinkField<Real>& links,
                       const std::vector<ForceTerm<Real>>& terms, const MomentumField<Real>& force,
                       std::uint64_t seed) {
  const Momenta direction = random_direction(exec, links.lattice(), seed);
  std::vector<ForceTerm<double>> wide_terms;
  wide_terms.reserve(terms.size());
  for (const auto& term : terms) {
    wide_terms.push_back({in_double(exec, term.vector), term.residue, term.naik_epsilon});
  }
  const double numeric = finite_difference(exec, in_double(exec, links), wide_terms, direction);
  const double analytic = -inner_product(exec, direction, force).real();  // A† = −A

  // A has 8 real components on each link.
  const double components = 32.0 * static_cast<double>(links.lattice().volume());
  const double typical = std::sqrt(norm2(exec, direction) / components * norm2(exec, force));
  const double difference = std::fabs(numeric - analytic);
  return {analytic, numeric,
          difference == 0 ? 0 : difference / std::max(std::fabs(analytic), typical)};
}

#define INSTANTIATE(Real)                                                                          \
  template ForceCheck check_force(const Exec&, const LinkField<Real>&,                             \
                                  const std::vector<ForceTerm<Real>>&, const MomentumField<Real>&, \
                                  std::uint64_t);
INSTANTIATE(double)
INSTANTIATE(float)

}  // namespace quarkos::cli
