#include <quarkos/halo/transport.hpp>

#include <algorithm>

namespace quarkos::detail {

Requests::~Requests() {
  if (mpi_is_running()) wait();
}

void Requests::post(const Message& message) {
  // MPI keeps messages between two ranks in order, so one tag serves. Its counts are ints.
  constexpr int tag = 0;
  constexpr std::size_t largest = std::size_t{1} << 30;
  MPI_Comm comm = communicator_of(m_lattice).handle();
  for (std::size_t done = 0; done < message.bytes; done += largest) {
    const auto count = static_cast<int>(std::min(largest, message.bytes - done));
    MPI_Irecv(static_cast<char*>(message.incoming) + done, count, MPI_BYTE, message.sender, tag,
              comm, &m_requests.emplace_back());
    MPI_Isend(static_cast<const char*>(message.outgoing) + done, count, MPI_BYTE, message.receiver,
              tag, comm, &m_requests.emplace_back());
  }
}

void Requests::wait() {
  if (m_requests.empty()) return;
  MPI_Waitall(static_cast<int>(m_requests.size()), m_requests.data(), MPI_STATUSES_IGNORE);
  m_requests.clear();
}

}  // namespace quarkos::detail
