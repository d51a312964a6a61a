#pragma once

#include <array>

#include <quarkos/hisq/hisq.hpp>

#include "support/fields.hpp"

namespace quarkos::perf {

/// Smeared links, and all else that a force with three vectors needs.
template <class Real, class Space = DefaultSpace>
struct WholeForce {
  DefaultSpace exec;
  Hisq<Real, Space> hisq;
  MomentumField<Real, Space> momentum;
  typename Hisq<Real, Space>::Terms terms;

  explicit WholeForce(const LinkField<double, Space>& links)
      : hisq(exec, links.lattice()), momentum(exec, links.lattice()) {
    hisq.smear(links);
    for (const double epsilon : std::array{0.0, 0.0, -0.2}) {
      const VectorField<Real> noise(exec, links.lattice());
      fill_gaussian(exec, noise, terms.size());
      terms.push_back({{exec, links.lattice()}, 0.5, epsilon});
      copy(exec, terms.back().vector, noise);
    }
  }

  void add() { hisq.add_force(momentum, terms); }
};

}  // namespace quarkos::perf
