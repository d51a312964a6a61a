#pragma once

#include <cstddef>
#include <string>
#include <type_traits>
#include <vector>

#include <quarkos/base/error.hpp>
#include <quarkos/base/kokkos.hpp>

namespace quarkos::detail {

template <class T, class Memory>
using Buffer = Kokkos::View<T*, Memory>;

template <class T, class Memory>
using Borrowed = Kokkos::View<T*, Memory, Kokkos::MemoryUnmanaged>;

/// Asks the system for huge pages: a stencil's streams overflow a host's TLB on small ones.
void prefer_huge_pages(void* memory, std::size_t bytes);

/// Uninitialised memory, or an Error that says how much was needed.
template <class T, class Memory>
inline Buffer<T, Memory> allocate(const std::string& label, std::size_t count) {
  try {
    Buffer<T, Memory> buffer(Kokkos::view_alloc(Kokkos::WithoutInitializing, label), count);
    if constexpr (std::is_same_v<Memory, Kokkos::HostSpace>) {
      prefer_huge_pages(buffer.data(), count * sizeof(T));
    }
    return buffer;
  } catch (const std::exception&) {
    fail(label, ": could not allocate ", count * sizeof(T), " bytes of ", Memory::name(),
         " memory; use more ranks or a smaller lattice");
  }
}

/// Zeroed on `exec`, so that host threads touch first the pages that they will work on.
template <class T, class Exec>
inline auto allocate_zeroed(const Exec& exec, const std::string& label, std::size_t count) {
  auto buffer = allocate<T, typename Exec::memory_space>(label, count);
  Kokkos::deep_copy(exec, buffer, T{});
  return buffer;
}

/// Queues a copy on `exec`.
template <class To, class From, class Exec>
inline void copy_bytes(const Exec& exec, void* to, const void* from, std::size_t bytes) {
  Kokkos::deep_copy(exec, Borrowed<char, To>(static_cast<char*>(to), bytes),
                    Borrowed<const char, From>(static_cast<const char*>(from), bytes));
}

/// A table for kernels on `exec`.
template <class T, class Exec>
inline auto upload(const Exec& exec, const std::string& label, const std::vector<T>& table) {
  using Memory = typename Exec::memory_space;
  auto buffer = allocate<T, Memory>(label, table.size());
  copy_bytes<Memory, Kokkos::HostSpace>(exec, buffer.data(), table.data(),
                                        table.size() * sizeof(T));
  fence(exec, "quarkos::upload");
  return buffer;
}

}  // namespace quarkos::detail
