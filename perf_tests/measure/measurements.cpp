// The measurements, on the links of --start.

#include <quarkos/measure/flow.hpp>
#include <quarkos/measure/gauge_fixing.hpp>
#include <quarkos/measure/spectrum.hpp>

#include "support/fields.hpp"

namespace quarkos::perf {
namespace {

/// Times `work` on a fresh copy of the links.
void measure_on_copy(benchmark::State& state,
                     const std::function<void(const LinkField<double>&)>& work) {
  const auto start = starting_links();
  const LinkField<double> links(DefaultSpace{}, start.lattice());
  measure(state, [&] {
    copy(DefaultSpace{}, links, start);
    work(links);
  });
}

/// Each step with its measurement.
void ten_flow_steps(benchmark::State& state) {
  const FlowOptions options{all_flow_actions.at(state.range(0)), /*step=*/0.02, /*time=*/0.2};
  measure_on_copy(state, [&](const auto& links) { flow(DefaultSpace{}, links, options); });
}

/// To the θ at which MILC's own test stops.
void gauge_fixing(benchmark::State& state) {
  const GaugeFixOptions options{all_gauges.at(state.range(0)), /*tolerance=*/3e-4};
  measure_on_copy(state, [&](const auto& links) {
    state.counters["sweeps"] = fix_gauge(DefaultSpace{}, links, options).sweeps;
  });
}

void point_mesons(benchmark::State& state) {
  const auto links = starting_links();
  measure(state, [&] {
    meson_correlators(DefaultSpace{}, links, {{0.0102}, {0.0509}, {0.635}}, {.tolerance = 1e-8});
  });
}

QUARKOS_BENCHMARK(ten_flow_steps)->ArgName("symanzik")->Arg(0)->Arg(1);
QUARKOS_BENCHMARK(gauge_fixing)->ArgName("landau")->Arg(0)->Arg(1);
QUARKOS_BENCHMARK(point_mesons);

}  // namespace
}  // namespace quarkos::perf
