// The gauge action and its force, with three shapes and with plaquettes alone, and the link update.

#include <quarkos/gauge/action.hpp>
#include <quarkos/gauge/momentum.hpp>

#include "support/fields.hpp"

namespace quarkos::perf {
namespace {

constexpr GaugeCouplings three_shapes{6.7, 1, -0.05, -0.005};

template <class Real>
struct Fields {
  explicit Fields(const Lattice& lattice = plain_lattice())
      : links(random_links<Real>(lattice)), momentum(exec, lattice), action(exec, lattice) {
    fill_gaussian_momenta(exec, momentum, 2);
  }

  void measure_force(benchmark::State& state, const GaugeCouplings& couplings) {
    measure(state, [&] { action.add_force(momentum, links, couplings); });
  }

  DefaultSpace exec;
  LinkField<Real> links;
  MomentumField<Real> momentum;
  GaugeAction<Real> action;
};

template <class Real>
void gauge_force(benchmark::State& state) {
  Fields<Real>().measure_force(state, three_shapes);
}

template <class Real>
void gauge_force_split(benchmark::State& state) {
  Fields<Real>(split_lattice()).measure_force(state, three_shapes);
}

template <class Real>
void wilson_force(benchmark::State& state) {
  Fields<Real>().measure_force(state, {.beta = 6});
}

template <class Real>
void gauge_action(benchmark::State& state) {
  Fields<Real> f;
  measure(state, [&] { f.action.value(f.links, three_shapes); });
}

template <class Real>
void link_update(benchmark::State& state) {
  const Fields<Real> f;
  measure(state, [&] { update_links(f.exec, f.links, f.momentum, 0.05); });
}

QUARKOS_BENCHMARK(gauge_force<double>);
QUARKOS_BENCHMARK(gauge_force<float>);
QUARKOS_BENCHMARK(gauge_force_split<double>);
QUARKOS_BENCHMARK(wilson_force<double>);
QUARKOS_BENCHMARK(wilson_force<float>);
QUARKOS_BENCHMARK(gauge_action<double>);
QUARKOS_BENCHMARK(gauge_action<float>);
QUARKOS_BENCHMARK(link_update<double>);
QUARKOS_BENCHMARK(link_update<float>);

}  // namespace
}  // namespace quarkos::perf
