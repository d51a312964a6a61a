#include "memory/allocations.hpp"

#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <string_view>

#include <Kokkos_Core.hpp>

#include <quarkos/base/error.hpp>

namespace quarkos::perf {
namespace {

namespace tools = Kokkos::Tools::Experimental;

// Kokkos' callbacks are plain functions.
AllocationWatch* watch = nullptr;

}  // namespace

AllocationWatch::AllocationWatch() {
  watch = this;
  tools::set_allocate_data_callback(
      [](Kokkos_Profiling_SpaceHandle space, const char*, const void*, std::uint64_t bytes) {
        ++watch->m_totals.allocations;
        watch->record(space.name, static_cast<std::int64_t>(bytes));
      });
  tools::set_deallocate_data_callback(
      [](Kokkos_Profiling_SpaceHandle space, const char*, const void*, std::uint64_t bytes) {
        watch->record(space.name, -static_cast<std::int64_t>(bytes));
      });
}

AllocationWatch::~AllocationWatch() {
  tools::set_allocate_data_callback(nullptr);
  tools::set_deallocate_data_callback(nullptr);
  watch = nullptr;
}

void AllocationWatch::record(const char* space, std::int64_t bytes) {
  m_totals.live_bytes += bytes;
  if (std::string_view(space) != Kokkos::DefaultExecutionSpace::memory_space::name()) return;
  m_default_space_bytes += bytes;
  m_totals.peak_bytes = std::max(m_totals.peak_bytes, m_default_space_bytes);
}

std::int64_t resident_bytes() {
  std::int64_t mapped_pages = 0;
  std::int64_t resident_pages = 0;
  std::ifstream file("/proc/self/statm");
  file >> mapped_pages >> resident_pages;
  detail::require(file.good(), "resident_bytes: cannot read /proc/self/statm");
  return resident_pages * sysconf(_SC_PAGESIZE);
}

}  // namespace quarkos::perf
