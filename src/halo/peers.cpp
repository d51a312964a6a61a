#include "halo/peers.hpp"

#include <utility>

namespace quarkos::detail {

Peers::Peers(Device& device, Lattice lattice, const std::set<int>& ranks, std::size_t inbox_bytes)
    : m_lattice(std::move(lattice)), m_farewell_tag(communicator_of(m_lattice).new_tag()) {
  MPI_Comm comm = communicator_of(m_lattice).handle();
  Device::Handle own{};
  try {
    collectively(m_lattice, [&] {
      if (!ranks.empty()) m_own = device.allocate_shared(2 * inbox_bytes, own);
    });
    std::map<int, Device::Handle> handles;
    for (const int rank : ranks) {  // ascending on all ranks, so the pairs meet without a cycle
      MPI_Sendrecv(own.data(), sizeof own, MPI_BYTE, rank, m_farewell_tag, handles[rank].data(),
                   sizeof own, MPI_BYTE, rank, m_farewell_tag, comm, MPI_STATUS_IGNORE);
    }
    collectively(m_lattice, [&] {
      for (const int rank : ranks) m_mapped[rank] = device.open(handles[rank], 2 * inbox_bytes);
    });
  } catch (const Error&) {
    if (m_own) device.retire(own);
    m_mapped.clear();
    MPI_Barrier(comm);  // see the destructor
    throw;
  }
  if (m_own) device.retire(own);
  for (const int rank : ranks)
    m_signals.emplace_back(comm, Message{nullptr, nullptr, 0, rank, rank, Tag::early});
}

/// CUDA forbids freeing memory that another process still maps. So as not to wait for the peers,
/// the inbox goes to the communicator, which frees it once each has said farewell.
Peers::~Peers() {
  if (!m_own || !mpi_is_running()) return;
  const Communicator& communicator = communicator_of(m_lattice);
  std::vector<MPI_Request> farewells;
  for (auto& [rank, inbox] : m_mapped) {
    inbox.reset();
    MPI_Isend(nullptr, 0, MPI_BYTE, rank, m_farewell_tag, communicator.handle(),
              &farewells.emplace_back());
    MPI_Irecv(nullptr, 0, MPI_BYTE, rank, m_farewell_tag, communicator.handle(),
              &farewells.emplace_back());
  }
  communicator.free_after(std::move(farewells), std::move(m_own));
}

void Peers::signal() {
  for (Channel& channel : m_signals) channel.start();
}

void Peers::await_signals() {
  for (Channel& channel : m_signals) channel.wait();
}

}  // namespace quarkos::detail
