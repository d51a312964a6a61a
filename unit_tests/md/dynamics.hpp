#pragma once

/// \file
/// Measures of a trajectory that hold for any terms.

#include <memory>
#include <vector>

#include <quarkos/gauge/momentum.hpp>
#include <quarkos/gauge/unitary.hpp>
#include <quarkos/md/gauge_term.hpp>
#include <quarkos/md/integrator.hpp>

#include "support/fields.hpp"
#include "support/plain_gauge.hpp"

namespace quarkos::test {

inline constexpr plain::Site md_extents{4, 2, 6, 4};
inline constexpr GaugeCouplings improved{6.7, 1, -0.05, -0.005};

template <class Real = double>
auto gauge_term(const Lattice& lattice, const GaugeCouplings& couplings = improved) {
  return std::make_shared<GaugeTerm<Real>>(DefaultSpace{}, lattice, couplings);
}

template <class Real = double>
LinkField<Real> warm_links(const Lattice& lattice) {
  LinkField<Real> links(DefaultSpace{}, lattice);
  fill_random_links(DefaultSpace{}, links, 1, 0.3);
  return links;
}

/// Always the same links and momenta.
struct PhasePoint {
  explicit PhasePoint(const Lattice& lattice)
      : links(warm_links(lattice)), momentum(exec, lattice) {
    fill_gaussian_momenta(exec, momentum, 2);
  }

  double energy(const TimeScales<double>& scales) const {
    double sum = kinetic_energy(exec, momentum);
    for (const auto& scale : scales) {
      for (const auto& term : scale.terms) sum += term->action(links);
    }
    return sum;
  }

  DefaultSpace exec;
  LinkField<double> links;
  MomentumField<double> momentum;
};

inline double energy_change(const Lattice& lattice, const TimeScales<double>& scales,
                            double length) {
  const PhasePoint point(lattice);
  const double before = point.energy(scales);
  integrate(point.exec, point.links, point.momentum, scales, length);
  return point.energy(scales) - before;
}

/// Integrates, negates the momenta, integrates again, and expects to be back at the start.
inline void expect_reversible(const Lattice& lattice, const TimeScales<double>& scales,
                              double length) {
  const auto negated = [](const MomentumField<double>& momentum) {
    plain::Links array = array_from(momentum);
    for (plain::Matrix& value : array.values) value = -1.0 * value;
    return array;
  };
  const PhasePoint start(lattice);
  PhasePoint point(lattice);
  integrate(point.exec, point.links, point.momentum, scales, length);
  EXPECT_GT(plain::distance(array_from(point.links), array_from(start.links)), 0.3);
  point.momentum = field_from<MomentumField<double>>(negated(point.momentum), lattice);
  integrate(point.exec, point.links, point.momentum, scales, length);
  EXPECT_LT(plain::distance(array_from(point.links), array_from(start.links)), 1e-10);
  EXPECT_LT(plain::distance(negated(point.momentum), array_from(start.momentum)), 1e-10);
  EXPECT_NEAR(point.energy(scales), start.energy(scales), 1e-10);
}

/// A user's term that has no force, and records its calls.
struct Recorder : ActionTerm<double> {
  void refresh(const Links& /*links*/, std::uint64_t seed) override { seeds.push_back(seed); }
  double action(const Links& /*links*/) override { return rise * actions++; }
  void add_force(const Momentum& /*momentum*/, const Links& /*links*/, double step) override {
    kicks.push_back(step);
  }

  double rise = 0;  ///< of the action, from each call to the next
  int actions = 0;
  std::vector<std::uint64_t> seeds;
  std::vector<double> kicks;
};

}  // namespace quarkos::test
