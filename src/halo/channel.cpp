#include "halo/channel.hpp"

#include <algorithm>

#include <quarkos/runtime/detail/communicator.hpp>

namespace quarkos::detail {

Channel::Channel(MPI_Comm comm, const Message& message, std::size_t piece) : m_message(message) {
  const auto tag = static_cast<int>(message.tag);
  std::size_t done = 0;
  do {
    const auto count = static_cast<int>(std::min(piece, message.bytes - done));
    if (message.sender != MPI_PROC_NULL) {
      MPI_Recv_init(message.incoming + done, count, MPI_BYTE, message.sender, tag, comm,
                    &m_requests.emplace_back());
    }
    if (message.receiver != MPI_PROC_NULL) {
      MPI_Send_init(message.outgoing + done, count, MPI_BYTE, message.receiver, tag, comm,
                    &m_requests.emplace_back());
    }
    done += count;
  } while (done < message.bytes);
}

Channel::~Channel() {
  if (!mpi_is_running()) return;
  wait();
  for (MPI_Request& request : m_requests) MPI_Request_free(&request);
}

void Channel::start() {
  // MPI_Startall may start them in any order.
  for (MPI_Request& request : m_requests) MPI_Start(&request);
}

void Channel::wait() {
  if (m_requests.empty()) return;
  MPI_Waitall(static_cast<int>(m_requests.size()), m_requests.data(), MPI_STATUSES_IGNORE);
}

}  // namespace quarkos::detail
