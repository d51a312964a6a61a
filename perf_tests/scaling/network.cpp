// What messages cost while all ranks send at once, and a check of the way that they are counted.

#include <mpi.h>

#include <algorithm>
#include <array>
#include <vector>

#include <quarkos/halo/halo.hpp>

#include "scaling/traffic.hpp"
#include "support/harness.hpp"

namespace quarkos::perf {
namespace {

/// Each rank sends as many messages as a box has faces, half to each neighbour on a ring.
void plain_messages(benchmark::State& state) {
  constexpr std::size_t messages = 8;
  const auto bytes = static_cast<int>(state.range(0));
  const int rank = plain_lattice().rank();
  const int ranks = plain_lattice().ranks();
  std::vector<char> outgoing(messages * bytes, 1);
  std::vector<char> incoming(outgoing.size());
  std::array<MPI_Request, 2 * messages> requests{};
  const auto exchange = [&] {
    // A halo's bytes are new each time. Unchanged ones would stay in the receiver's cache.
    std::fill(outgoing.begin(), outgoing.end(), static_cast<char>(outgoing[0] ^ 1));
    for (std::size_t i = 0; i < messages; ++i) {
      const int step = i % 2 == 0 ? 1 : ranks - 1;
      MPI_Irecv(&incoming[i * bytes], bytes, MPI_BYTE, (rank + ranks - step) % ranks, 0,
                MPI_COMM_WORLD, &requests[2 * i]);
      MPI_Isend(&outgoing[i * bytes], bytes, MPI_BYTE, (rank + step) % ranks, 0, MPI_COMM_WORLD,
                &requests[2 * i + 1]);
    }
    MPI_Waitall(static_cast<int>(requests.size()), requests.data(), MPI_STATUSES_IGNORE);
  };
  measure(state, exchange, 4);
  state.counters["messages"] = messages;
  state.counters["message_bytes"] = static_cast<double>(outgoing.size());
}

/// The ghosts of a HISQ dslash through MPI, on all axes.
void counted_exchange(benchmark::State& state) {
  const Lattice& lattice = split_lattice();
  const VectorField<double> field(DefaultSpace{}, lattice);
  Halo halo(DefaultSpace{}, field,
            HaloOptions::around(lattice.border(3)).through(Transport::staged));
  const auto exchange = [&] {
    halo.start(field);
    halo.finish();
  };
  measure(state, exchange);
  const Traffic traffic = traffic_of(exchange);
  detail::require(traffic.bytes == static_cast<double>(halo.bytes()), "MPI was seen to take ",
                  traffic.bytes, " bytes of a halo of ", halo.bytes());
}

QUARKOS_BENCHMARK(plain_messages)->ArgName("bytes")->Arg(8)->Arg(1 << 18);
QUARKOS_BENCHMARK(counted_exchange);

}  // namespace
}  // namespace quarkos::perf
