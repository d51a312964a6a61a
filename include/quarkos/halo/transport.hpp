#pragma once

#include <mpi.h>

#include <cstddef>
#include <vector>

#include <quarkos/core/memory.hpp>
#include <quarkos/lattice/lattice.hpp>

namespace quarkos::detail {

/// Bytes that go to one rank while as many come from another.
struct Message {
  const void* outgoing;
  void* incoming;
  std::size_t bytes;
  int receiver;
  int sender;
};

/// Messages in flight between host buffers. Ranks must post matching messages in one order.
class Requests {
 public:
  explicit Requests(Lattice lattice) : m_lattice(std::move(lattice)) {}
  Requests(Requests&&) = default;
  Requests& operator=(Requests&&) = delete;
  ~Requests();

  void post(const Message& message);
  void wait();

 private:
  Lattice m_lattice;
  std::vector<MPI_Request> m_requests;
};

/// Carries messages between buffers in `Exec`'s memory: as they are on a host, and through pinned
/// memory from a GPU, which needs no GPU-aware MPI.
template <class Exec>
class Transport {
  using Memory = typename Exec::memory_space;
  static constexpr bool staged = !is_host<Exec>;

 public:
  /// `remote_bytes` is the most that one round sends to other ranks.
  Transport(const Exec& exec, const Lattice& lattice, std::size_t remote_bytes)
      : m_exec(exec),
        m_rank(lattice.rank()),
        m_outgoing(allocate<char, PinnedSpace>("quarkos::halo::pinned", staged ? remote_bytes : 0)),
        m_incoming(allocate<char, PinnedSpace>("quarkos::halo::pinned", staged ? remote_bytes : 0)),
        m_requests(lattice) {}

  /// Adds a message to the next round.
  void add(const Message& message) {
    if (message.receiver == m_rank) {
      copy_bytes<Memory, Memory>(m_exec, message.incoming, message.outgoing, message.bytes);
    } else {
      m_round.push_back(message);
    }
  }

  /// Sends once the work queued on the instance is done.
  void start() {
    if (m_round.empty()) return;
    if constexpr (staged) {
      for_each_message([&](const Message& message, const Message& on_host) {
        copy_bytes<PinnedSpace, Memory>(m_exec, const_cast<void*>(on_host.outgoing),
                                        message.outgoing, message.bytes);
      });
    }
    fence(m_exec, "quarkos::halo::start");
    for_each_message([&](const Message&, const Message& on_host) { m_requests.post(on_host); });
  }

  /// Work queued after this sees what has arrived.
  void finish() {
    m_requests.wait();
    if constexpr (staged) {
      for_each_message([&](const Message& message, const Message& on_host) {
        copy_bytes<Memory, PinnedSpace>(m_exec, message.incoming, on_host.incoming, message.bytes);
      });
    }
    m_round.clear();
  }

 private:
  template <class Visit>
  void for_each_message(const Visit& visit) const {
    std::size_t offset = 0;
    for (const Message& message : m_round) {
      Message on_host = message;
      if constexpr (staged) {
        on_host.outgoing = m_outgoing.data() + offset;
        on_host.incoming = m_incoming.data() + offset;
        offset += message.bytes;
      }
      visit(message, on_host);
    }
  }

  Exec m_exec;
  int m_rank;
  Buffer<char, PinnedSpace> m_outgoing;
  Buffer<char, PinnedSpace> m_incoming;
  std::vector<Message> m_round;
  Requests m_requests;  // last, so that it waits before the buffers go
};

}  // namespace quarkos::detail
