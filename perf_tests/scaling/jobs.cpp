// The whole force, the HISQ dslash and a solver's iterations: as a job on all ranks, and on one
// rank's box with its halos but without its neighbours. The scaling model starts from the second.

#include <mpi.h>

#include <quarkos/gauge/unitary.hpp>
#include <quarkos/solver/staggered.hpp>

#include "hisq/whole.hpp"
#include "scaling/traffic.hpp"

namespace quarkos::perf {
namespace {

enum Part {
  job,
  box,         ///< Every rank runs its own copy, so they compete for memory as in the job.
  staged_box,  ///< Its faces go through MPI to itself, where they can be counted.
};

Coords grid_of_job() {
  const int ranks = settings().modelled_ranks;
  return ranks == 0 ? plain_lattice().grid() : detail::choose_grid(settings().extents, ranks, {});
}

Lattice box_lattice(Transport transport) {
  const Coords grid = grid_of_job();
  LatticeOptions options{.context = shared_context(), .transport = transport};
  Coords extents{};
  for (int axis = 0; axis < 4; ++axis) {
    extents[axis] = settings().extents[axis] / grid[axis];
    if (grid[axis] > 1) options.forced_halos.push_back(static_cast<Axis>(axis));
  }
  return {extents, MPI_COMM_SELF, options};
}

template <Part Which>
LinkField<double> links_of() {
  if (Which == job) return shared_links(plain_lattice());
  // Not shared, as a GPU may have no room for the links of an earlier box.
  LinkField<double> links(DefaultSpace{},
                          box_lattice(Which == box ? Transport::automatic : Transport::staged));
  fill_random_links(DefaultSpace{}, links, 1, 0.4);
  return links;
}

LinkField<double> with_phases(const LinkField<double>& bare) {
  LinkField<double> links(DefaultSpace{}, bare.lattice(),
                          {.conventions = {.staggered_phases = true}});
  apply_conventions(DefaultSpace{}, links, bare);
  DefaultSpace().fence();  // the bare links may end here
  return links;
}

void measure_with_traffic(benchmark::State& state, const Lattice& lattice,
                          const std::function<void()>& step, int calls_between_fences) {
  Traffic traffic;
  measure(
      state, [&] { traffic = traffic_of(step); }, calls_between_fences);
  state.counters["messages"] = traffic.messages;
  state.counters["message_bytes"] = traffic.bytes;
  state.counters["collectives"] = traffic.collectives;
  for (int axis = 0; axis < 4; ++axis) {
    state.counters[std::string("box_") + "xyzt"[axis]] = lattice.local_extents()[axis];
  }
}

LinkField<double> as_long_links(const LinkField<double>& links) {
  LinkField<double> long_links(DefaultSpace{}, links.lattice(), {.conventions = {.hops = 3}});
  Kokkos::deep_copy(DefaultSpace{}, long_links.view(), links.view());
  return long_links;
}

template <Part Which, Overlap Mode>
void time_dslash(benchmark::State& state) {
  const LinkField<double> links = with_phases(links_of<Which>());
  const Lattice& lattice = links.lattice();
  const LinkField<double> long_links = as_long_links(links);
  StaggeredDslash<double> plan({}, links, long_links, {Mode});
  const auto in = random_field<VectorField<double>>(lattice, {.parity = Parity::odd});
  const VectorField<double> out(DefaultSpace{}, lattice, {.parity = Parity::even});
  measure_with_traffic(
      state, lattice, [&] { plan.apply(out, in); }, back_to_back);
}

template <Part Which>
void dslash(benchmark::State& state) {
  time_dslash<Which, Which == job ? Overlap::automatic : Overlap::off>(state);
}

/// With the interior and the boundary in a kernel each, as when messages are hidden.
template <Part Which>
void overlapping_dslash(benchmark::State& state) {
  time_dslash<Which, Overlap::on>(state);
}

/// As in a trajectory's forces: in single precision, with the links in half.
template <Part Which>
void solve(benchmark::State& state) {
  const LinkField<double> links = with_phases(links_of<Which>());
  const Lattice& lattice = links.lattice();
  const LinkField<double> long_links = as_long_links(links);
  StaggeredDslash<float> dslash({}, links, long_links, {Overlap::off});
  StaggeredDslash<Half> sloppy({}, links, long_links, {Overlap::off});
  StaggeredSolver solver(dslash, sloppy);
  const auto b = random_field<VectorField<float>>(lattice, {.parity = Parity::even});
  const VectorField<float> x(DefaultSpace{}, lattice, b.options());
  const auto step = [&] {
    state.counters["steps"] =
        solver.solve_schur(x, b, Parity::even, /*shift=*/0.1, {.tolerance = 1e-4}).iterations;
  };
  measure_with_traffic(state, lattice, step, 1);
}

template <Part Which>
void force(benchmark::State& state) {
  const LinkField<double> links = links_of<Which>();
  WholeForce<double> plan(links);
  measure_with_traffic(
      state, links.lattice(), [&] { plan.add(); }, 1);
}

// The forces come last, as they may not fit in memory.
QUARKOS_BENCHMARK(dslash<job>);
QUARKOS_BENCHMARK(dslash<box>);
QUARKOS_BENCHMARK(dslash<staged_box>);
QUARKOS_BENCHMARK(overlapping_dslash<box>);
QUARKOS_BENCHMARK(solve<box>);
QUARKOS_BENCHMARK(solve<staged_box>);
QUARKOS_BENCHMARK(force<job>);
QUARKOS_BENCHMARK(force<box>);
QUARKOS_BENCHMARK(force<staged_box>);

}  // namespace
}  // namespace quarkos::perf
