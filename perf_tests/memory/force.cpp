// The memory that the HISQ links and force take, and whether it grows. Figures are the largest of
// any rank.

#include <mpi.h>

#include <optional>

#include <quarkos/gauge/action.hpp>
#include <quarkos/gauge/unitary.hpp>

#include "hisq/whole.hpp"
#include "memory/allocations.hpp"

namespace quarkos::perf {
namespace {

double largest(std::int64_t value) {
  MPI_Allreduce(MPI_IN_PLACE, &value, 1, MPI_INT64_T, MPI_MAX, MPI_COMM_WORLD);
  return static_cast<double>(value);
}

/// The peak includes the application's gauge field, momenta and vectors. The time is the fermion
/// force's.
void measure_peak(benchmark::State& state, bool with_gauge_force) {
  const Lattice& lattice = plain_lattice();
  const AllocationWatch watch;
  const LinkField<double> links(DefaultSpace{}, lattice);
  fill_random_links(DefaultSpace{}, links, 1, 0.4);
  WholeForce<double> force(links);
  std::optional<GaugeAction<double>> action;
  if (with_gauge_force) {
    action.emplace(DefaultSpace{}, lattice)
        .add_force(force.momentum, links, {6.7, 1, -0.05, -0.005});
  }
  measure(state, [&] { force.add(); });
  const double peak = largest(watch.totals().peak_bytes);
  state.counters["peak_bytes"] = peak;
  state.counters["peak_bytes_a_site"] = peak / static_cast<double>(lattice.local_volume());
}

void peak_of_links_and_force(benchmark::State& state) { measure_peak(state, false); }
void peak_with_gauge_force(benchmark::State& state) { measure_peak(state, true); }

/// On a box of 4⁴ sites for each rank, whatever --lattice says. The time is one call's.
void growth_in_1000_forces(benchmark::State& state) {
  const Coords& grid = plain_lattice().grid();
  const Lattice lattice({4 * grid[0], 4 * grid[1], 4 * grid[2], 4 * grid[3]}, MPI_COMM_WORLD,
                        {.grid = grid,
                         .forced_halos = {Axis::t},
                         .context = shared_context(),
                         .transport = settings().transport});
  WholeForce<double> force(shared_links(lattice));
  measure(state, [&] { force.add(); });

  const std::int64_t resident_before = resident_bytes();
  const AllocationWatch watch;
  for (int call = 0; call < 1000; ++call) force.add();
  Kokkos::fence();
  const double growth = largest(watch.totals().live_bytes);
  state.counters["resident_growth"] = largest(resident_bytes() - resident_before);
  state.counters["kokkos_growth"] = growth;
  state.counters["kokkos_allocations"] = largest(watch.totals().allocations);
  // Resident memory also moves with MPI's and the allocator's pools, so it is only reported.
  detail::require(growth == 0, "1000 force calls kept ", growth, " more bytes of Kokkos' memory");
}

QUARKOS_BENCHMARK(peak_of_links_and_force);
QUARKOS_BENCHMARK(peak_with_gauge_force);
QUARKOS_BENCHMARK(growth_in_1000_forces);

}  // namespace
}  // namespace quarkos::perf
