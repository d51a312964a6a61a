#pragma once

#include <cstddef>
#include <map>

namespace quarkos::milc {

/// Page-locked memory that is kept for reuse. MILC frees and allocates all its smeared links at
/// every step, and locking pages, or only touching new ones, costs more than filling them.
class PinnedPool {
 public:
  PinnedPool() = default;
  PinnedPool(const PinnedPool&) = delete;
  PinnedPool& operator=(const PinnedPool&) = delete;
  /// Blocks in use are left to the program, which may still read them.
  ~PinnedPool() { free_idle(); }

  void* allocate(std::size_t bytes);
  void release(void* memory);

  /// Whether `address` lies in a block in use.
  bool holds(const void* address) const;

 private:
  void free_idle();

  std::map<char*, std::size_t, std::less<>> m_used;
  std::multimap<std::size_t, char*> m_idle;
};

}  // namespace quarkos::milc
