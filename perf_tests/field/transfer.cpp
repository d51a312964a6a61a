// Links in double between host arrays and a field, beside a plain transfer of the same bytes.

#include <array>

#include <quarkos/field/transfer.hpp>

#include "support/fields.hpp"

namespace quarkos::perf {
namespace {

enum Direction { load, store };
enum Array { pinned_milc, pinned_qdp, pageable_milc };

constexpr int reals_per_site = 4 * 18;

template <Direction Way>
void plain_transfer(benchmark::State& state) {
  const DefaultSpace exec;
  const Lattice& lattice = plain_lattice();
  const Kokkos::View<double*, PinnedSpace> host("host", lattice.local_volume() * reals_per_site);
  const Kokkos::View<double*> device("device", host.size());
  measure(state, [&] {
    shared_context()->declare({0, 2.0 * static_cast<double>(host.size() * sizeof(double))});
    if (Way == load) {
      Kokkos::deep_copy(exec, device, host);
    } else {
      Kokkos::deep_copy(exec, host, device);
    }
  });
}

template <Direction Way, Array Kind, class Format = double>
void transfer(benchmark::State& state) {
  const DefaultSpace exec;
  const Lattice& lattice = plain_lattice();
  using Memory = std::conditional_t<Kind == pageable_milc, Kokkos::HostSpace, PinnedSpace>;
  const Kokkos::View<double*, Memory> memory("host", lattice.local_volume() * reals_per_site);
  const auto quarter = [&](int mu) { return memory.data() + mu * memory.size() / 4; };
  const auto array =
      Kind == pinned_qdp
          ? HostLinks<double>(std::array{quarter(0), quarter(1), quarter(2), quarter(3)}, lattice,
                              {.pinned = true})
          : HostLinks<double>(memory, lattice);

  const LinkField<Format> links(exec, lattice);
  copy(exec, links, shared_links(lattice));
  Transfer plan(exec);
  plan.store(array, links);
  measure(state, [&] {
    if (Way == load) {
      plan.load(links, array);
    } else {
      plan.store(array, links);
    }
    plan.wait();
  });
}

QUARKOS_BENCHMARK(plain_transfer<load>);
QUARKOS_BENCHMARK(transfer<load, pinned_milc>);
QUARKOS_BENCHMARK(transfer<load, pinned_qdp>);
QUARKOS_BENCHMARK(transfer<load, pinned_milc, Compressed<double, 12>>);
QUARKOS_BENCHMARK(transfer<load, pageable_milc>);
QUARKOS_BENCHMARK(plain_transfer<store>);
QUARKOS_BENCHMARK(transfer<store, pinned_milc>);
QUARKOS_BENCHMARK(transfer<store, pinned_qdp>);
QUARKOS_BENCHMARK(transfer<store, pageable_milc>);

}  // namespace
}  // namespace quarkos::perf
