// The steps of a link build and of a force, one by one.

#include "hisq/stages.hpp"

#include <quarkos/hisq/outer_product.hpp>
#include <quarkos/hisq/projection.hpp>

namespace quarkos::perf {
namespace {

template <class Real>
void long_links(benchmark::State& state) {
  const Lattice& lattice = plain_lattice();
  StageInputs<Real, DefaultSpace> in(lattice);
  measure(state, [&] { in.smearing.long_links(in.out, in.links, PathWeights::hisq_level2()); });
}

template <class Real>
void long_link_force(benchmark::State& state) {
  const Lattice& lattice = plain_lattice();
  StageInputs<Real, DefaultSpace> in(lattice);
  measure(state, [&] {
    in.smearing.add_long_link_force(in.out, in.links, in.outer, PathWeights::hisq_level2());
  });
}

template <class Real>
void completion(benchmark::State& state) {
  const Lattice& lattice = plain_lattice();
  StageInputs<Real, DefaultSpace> in(lattice);
  measure(state, [&] { in.smearing.complete_force(in.outer, in.links); });
}

template <class Real>
void projection(benchmark::State& state) {
  const Lattice& lattice = plain_lattice();
  StageInputs<Real, DefaultSpace> in(lattice);
  Projection<Real> plan(in.exec, lattice);
  measure(state, [&] { plan.project(in.out, in.links); });
}

template <class Real>
void projection_derivative(benchmark::State& state) {
  const Lattice& lattice = plain_lattice();
  StageInputs<Real, DefaultSpace> in(lattice);
  Projection<Real> plan(in.exec, lattice);
  measure(state, [&] { plan.pull_back_force(in.outer, in.links); });
}

template <class Real, int Vectors>
void outer_products(benchmark::State& state) {
  const Lattice& lattice = plain_lattice();
  StageInputs<Real, DefaultSpace> in(lattice);
  std::vector<HoppingTerm<Real>> terms;
  while (terms.size() < Vectors) {
    terms.push_back({random_field<VectorField<Real>>(lattice), 1, 0, -1.0 / 24});
  }
  detail::OuterProducts<Real, DefaultSpace> plan(in.exec, lattice);
  measure(state, [&] { plan.compute(in.links, in.outer, in.out, terms); });
}

QUARKOS_BENCHMARK(smearing<double, with_lepage>);
QUARKOS_BENCHMARK(smearing<double, without_lepage>);
QUARKOS_BENCHMARK(smearing<double, extended>);
QUARKOS_BENCHMARK(smearing<float, with_lepage>);
QUARKOS_BENCHMARK(staples_force<double, with_lepage>);
QUARKOS_BENCHMARK(staples_force<double, without_lepage>);
QUARKOS_BENCHMARK(staples_force<double, extended>);
QUARKOS_BENCHMARK(staples_force<float, with_lepage>);
QUARKOS_BENCHMARK(long_links<double>);
QUARKOS_BENCHMARK(long_links<float>);
QUARKOS_BENCHMARK(long_link_force<double>);
QUARKOS_BENCHMARK(long_link_force<float>);
QUARKOS_BENCHMARK(completion<double>);
QUARKOS_BENCHMARK(completion<float>);
QUARKOS_BENCHMARK(projection<double>);
QUARKOS_BENCHMARK(projection<float>);
QUARKOS_BENCHMARK(projection_derivative<double>);
QUARKOS_BENCHMARK(projection_derivative<float>);
QUARKOS_BENCHMARK(outer_products<double, 1>);
QUARKOS_BENCHMARK(outer_products<float, 1>);
QUARKOS_BENCHMARK(outer_products<double, 30>);

}  // namespace
}  // namespace quarkos::perf
