// A tour of lattices, fields, host arrays, borders, shifts and profiles. Each stop checks its own
// result.

#include <mpi.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdlib>
#include <exception>
#include <iostream>
#include <memory>
#include <numeric>
#include <vector>

#include <quarkos/quarkos.hpp>

namespace example {

using namespace quarkos;
using Exec = Kokkos::DefaultExecutionSpace;

bool agree(double a, double b, double tolerance = 1e-13) { return std::abs(a / b - 1) < tolerance; }

bool make_fields(const Exec& exec, const Lattice& lattice) {
  const LinkField<double> links(exec, lattice);  // stored numbers start as zero
  const VectorField<float> even(exec, lattice, {.parity = Parity::even, .components = 3});

  const LinkField<double>::memory_type memory("mine", LinkField<double>::required_size(lattice));
  const LinkField<double> wrapped(memory, lattice);  // lives in the caller's View

  return norm2(exec, links) == 0 && even.components() == 3 &&
         wrapped.view().data() == memory.data();
}

bool compress_with_phases(const Exec& exec, const Lattice& lattice,
                          const LinkField<double>& links) {
  const LinkField<Compressed<float, 12>> phased(
      exec, lattice,
      {.conventions = {.staggered_phases = true, .time_boundary = TimeBoundary::antiperiodic}});
  apply_conventions(exec, phased, links);

  const LinkField<double> bare(exec, lattice);
  apply_conventions(exec, bare, phased);
  return agree(measure_gauge(exec, bare).link_trace, measure_gauge(exec, links).link_trace, 1e-6);
}

/// From MILC's order in single precision to QDP's in double.
bool change_host_order(const Exec& exec, const Lattice& lattice) {
  std::vector<float> milc(lattice.local_volume() * 4 * 18);
  std::iota(milc.begin(), milc.end(), 0.0F);
  std::array<std::vector<double>, 4> qdp;
  qdp.fill(std::vector<double>(milc.size() / 4));
  const std::array directions{qdp[0].data(), qdp[1].data(), qdp[2].data(), qdp[3].data()};
  const LinkField<double> links(exec, lattice);

  Transfer transfer(exec);
  transfer.load(links, HostLinks<float>(milc.data(), lattice));
  transfer.store(HostLinks<double>(directions, lattice), links);
  transfer.wait();

  const int site = 5;
  return qdp[2][site * 18] == milc[(site * 4 + 2) * 18];
}

bool fill_borders(const Exec& exec, const Lattice& lattice, const LinkField<double>& source) {
  const LinkField<double> links(exec, lattice, {.border = lattice.border(2)});
  copy(exec, links, source);
  fill_border(exec, links);  // once

  Halo halo(exec, links);  // or many times, with no allocation
  halo.exchange(links);

  // The ghosts are links too, so each has tr U†U = 3.
  const Box extended = lattice.geometry().local_box().grown(links.border());
  const auto u = links.accessor();
  double sum = 0;
  Kokkos::parallel_reduce(
      "squares", Kokkos::RangePolicy<Exec>(exec, 0, extended.volume()),
      KOKKOS_LAMBDA(int site, double& part) { part += norm2(u(extended.site(site), 0)); }, sum);
  return agree(sum, 3.0 * static_cast<double>(extended.volume()));
}

bool fill_host_border(const Lattice& lattice) {
  const Coords border{0, 0, 1, 1};
  std::vector<float> data(lattice.geometry().local_box().grown(border).volume() * 4 * 18);
  const HostLinks<float> links(data.data(), lattice, {.border = border});
  for (int t = 0; t < lattice.local_extents()[3]; ++t)
    links.accessor().store(Coords{0, 0, 0, t}, 0, identity<float>());
  fill_border(Kokkos::DefaultHostExecutionSpace{}, links);

  return norm2(links.accessor()(Coords{0, 0, 0, -1}, 0)) == 3;
}

bool choose_transports(const Exec& exec) {
  const Lattice lattice({4, 4, 4, 8}, MPI_COMM_WORLD, {.transport = Transport::pinned});
  const VectorField<double> field(exec, lattice);
  const HaloOptions options = HaloOptions::around({0, 0, 1, 1});
  const Halo halo(exec, field, options.through(Transport::staged, Faces::along(Axis::t)));
  const auto [transport, reason] = halo.route(Axis::z, Side::upper);  // pinned, as the lattice's

  return transport == Transport::pinned;
}

bool shift_vectors(const Exec& exec, const Lattice& lattice, const LinkField<double>& links) {
  const VectorField<double> in(exec, lattice);
  const VectorField<double> out(exec, lattice);
  const VectorField<double> back(exec, lattice);
  fill_gaussian(exec, in, /*seed=*/2);

  covariant_shift(exec, out, in, links, Axis::t, 1);  // out(x) = U_t(x) in(x + t)
  const double transported = norm2(exec, out);

  shift(exec, out, in, Axis::z, -5);  // once: out(x) = in(x − 5z)
  Shift plan(exec, out, Axis::z, 5);  // or many times
  plan.apply(back, out);

  const double square = norm2(exec, in);
  return agree(transported, square) && agree(inner_product(exec, back, in).real(), square);
}

bool profile_kernels(const Exec& exec) {
  const auto context =
      std::make_shared<Context>(ContextOptions{.tuning_cache = "tuning.json", .profile = true});
  const Lattice lattice({4, 4, 4, 8}, MPI_COMM_WORLD, {.context = context});
  const VectorField<double> noise(exec, lattice);
  fill_gaussian(exec, noise, /*seed=*/3);
  for (const KernelProfile& kernel : context->profile()) {
    std::cout << kernel.name << ' ' << kernel.calls << ' ' << kernel.bytes_per_second() << '\n';
  }
  return context->profile().size() == 1;
}

bool run() {
  const Exec exec;
  const Lattice chosen({4, 4, 6, 8}, MPI_COMM_WORLD);
  const Lattice given({4, 4, 6, 8}, MPI_COMM_WORLD, {.grid = {1, 1, 0, 1}});  // all ranks along z

  const LinkField<double> links(exec, given);
  fill_random_links(exec, links, /*seed=*/1, /*roughness=*/0.2);
  // No stop is skipped, as another rank would wait in it.
  const std::array results{
      make_fields(exec, chosen),         compress_with_phases(exec, given, links),
      change_host_order(exec, chosen),   fill_borders(exec, given, links),
      fill_host_border(given),           choose_transports(exec),
      shift_vectors(exec, given, links), profile_kernels(exec)};
  return std::ranges::count(results, false) == 0;
}

}  // namespace example

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  bool right = false;
  try {
    const Kokkos::ScopeGuard kokkos(argc, argv);
    right = example::run();
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
  }
  MPI_Finalize();
  return right ? EXIT_SUCCESS : EXIT_FAILURE;
}
