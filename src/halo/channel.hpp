#pragma once

#include <mpi.h>

#include <cstddef>
#include <vector>

namespace quarkos::detail {

/// The ghosts along x and the peers' signals may go early on some ranks alone, so they are matched
/// apart. The communicator's own tags start after these.
enum class Tag { usual, early };

/// Bytes that go to one rank while as many come from another. Either rank may be MPI_PROC_NULL.
struct Message {
  const std::byte* outgoing;
  std::byte* incoming;
  std::size_t bytes;
  int receiver;
  int sender;
  Tag tag = Tag::usual;

  friend bool operator==(const Message&, const Message&) = default;
};

/// A message's persistent requests. Ranks must start the channels of a tag in one order.
class Channel {
 public:
  /// MPI's counts are ints, so longer messages go in pieces.
  static constexpr std::size_t largest_piece = std::size_t{1} << 30;

  Channel(MPI_Comm comm, const Message& message, std::size_t piece = largest_piece);
  Channel(Channel&&) = default;
  Channel& operator=(Channel&&) = delete;
  ~Channel();

  const Message& message() const { return m_message; }
  void start();
  /// Returns at once if it has not been started.
  void wait();

 private:
  Message m_message;
  std::vector<MPI_Request> m_requests;
};

}  // namespace quarkos::detail
