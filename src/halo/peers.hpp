#pragma once

#include <map>
#include <set>
#include <vector>

#include <quarkos/lattice/lattice.hpp>

#include "halo/channel.hpp"
#include "halo/device.hpp"

namespace quarkos::detail {

/// This rank's inbox, shared with the neighbours on its node, and theirs.
///
/// An inbox has two halves, which rounds use in turn. In every round, each rank signals all its
/// peers once its pack kernel is done. That tells them that their ghosts are there, and also that
/// the kernels which read its other half, being queued earlier, are done: the next round may
/// write there.
class Peers {
 public:
  /// Collective. `ranks` may be empty. If memory cannot be shared anywhere, all ranks throw.
  Peers(Device& device, Lattice lattice, const std::set<int>& ranks, std::size_t inbox_bytes);
  Peers(const Peers&) = delete;
  Peers& operator=(const Peers&) = delete;
  ~Peers();

  /// Null if this rank has no peers.
  std::byte* own_inbox() const { return m_own.get(); }
  std::byte* inbox_of(int rank) const { return m_mapped.at(rank).get(); }

  void signal();
  void await_signals();

 private:
  Lattice m_lattice;
  int m_farewell_tag;
  Bytes m_own;
  std::map<int, Bytes> m_mapped;
  std::vector<Channel> m_signals;
};

}  // namespace quarkos::detail
