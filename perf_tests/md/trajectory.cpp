// A trajectory with 2+1+1 flavours at 0.12 fm, as `quarkos generate` runs it by default, and the
// memory of the first rank. Each timing is the next trajectory of one chain.

#include "md/chain.hpp"
#include "md/ensemble_defaults.hpp"
#include "md/step_tuning.hpp"
#include "memory/allocations.hpp"
#include "support/fields.hpp"

namespace quarkos::perf {
namespace {

void trajectory(benchmark::State& state) {
  const DefaultSpace exec;
  const Lattice& lattice = plain_lattice();
  const Coords& extents = lattice.extents();
  const EnsembleOptions options =
      detail::completed({.lattice = {{extents[0], extents[1], extents[2], extents[3]}},
                         .beta = 6.0,
                         .gauge_action = GaugeLoops::symanzik_one_loop,
                         .u0 = 0.86372,
                         .masses = {0.0102, 0.0509, 0.635},
                         .flavors = {2, 1, 1},
                         .naik_epsilons = {0, 0, -0.230802},
                         .warmup = INT32_MAX,
                         .trajectories = 0,
                         .forces_every = 0});
  const int steps = detail::next_steps(options, {});

  const AllocationWatch watch;
  const auto links = starting_links();
  const detail::Chain chain = detail::make_chain(exec, lattice, options, /*key=*/1, {});
  TrajectoryRecord record;
  std::int64_t bytes_after_first = 0;
  measure(state, [&] {
    record = chain(links, record.trajectory + 1, steps);
    if (record.trajectory == 1) bytes_after_first = watch.totals().live_bytes;
  });
  state.counters["steps"] = steps;
  state.counters["plaquette"] = record.plaquette;
  state.counters["peak_bytes_per_site"] =
      static_cast<double>(watch.totals().peak_bytes) / static_cast<double>(lattice.local_volume());
  state.counters["kokkos_growth"] =
      static_cast<double>(watch.totals().live_bytes - bytes_after_first);
}

QUARKOS_BENCHMARK(trajectory);

}  // namespace
}  // namespace quarkos::perf
