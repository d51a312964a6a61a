#pragma once

#include <quarkos/field/random.hpp>
#include <quarkos/gauge/unitary.hpp>
#include <quarkos/hisq/hisq.hpp>

#include "support/harness.hpp"

namespace quarkos::perf {

template <class Real>
LinkField<Real> gauge_field(const Lattice& lattice) {
  LinkField<Real> links(DefaultSpace{}, lattice);
  fill_random_links(DefaultSpace{}, links, 1, 0.3);
  return links;
}

template <class Real, class Space = DefaultSpace>
void whole_force(benchmark::State& state) {
  const DefaultSpace exec;
  const Lattice lattice = make_lattice();
  const LinkField<Real, Space> links(exec, lattice);
  copy(exec, links, gauge_field<Real>(lattice));
  Hisq<Real, Space> hisq(exec, lattice);
  hisq.smear(links);

  typename Hisq<Real, Space>::Terms terms;
  for (const double epsilon : {0.0, 0.0, -0.2}) {
    const VectorField<Real> noise(exec, lattice);
    fill_gaussian(exec, noise, terms.size());
    terms.push_back({{exec, lattice}, 0.5, epsilon});
    copy(exec, terms.back().vector, noise);
  }
  const MomentumField<Real, Space> momentum(exec, lattice);
  measure(state, lattice, [&] { hisq.add_force(momentum, terms); });
}

}  // namespace quarkos::perf
