#pragma once

#include <cstdint>

namespace quarkos::perf {

/// Follows what Kokkos allocates while it lives. There can be one at a time.
class AllocationWatch {
 public:
  struct Totals {
    std::int64_t allocations = 0;
    std::int64_t live_bytes = 0;  ///< in all memory spaces
    std::int64_t peak_bytes = 0;  ///< in the default execution space's memory
  };

  AllocationWatch();
  AllocationWatch(const AllocationWatch&) = delete;
  AllocationWatch& operator=(const AllocationWatch&) = delete;
  ~AllocationWatch();

  const Totals& totals() const { return m_totals; }

 private:
  void record(const char* space, std::int64_t bytes);

  Totals m_totals;
  std::int64_t m_default_space_bytes = 0;
};

/// This process's share of the host's physical memory.
std::int64_t resident_bytes();

}  // namespace quarkos::perf
