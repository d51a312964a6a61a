#pragma once

#include <array>
#include <cstddef>
#include <memory>

#include <quarkos/halo/detail/exchange.hpp>
#include <quarkos/runtime/detail/memory.hpp>

#include "halo/route.hpp"

namespace quarkos::detail {

using Bytes = std::shared_ptr<std::byte>;

template <class Memory>
Bytes allocate_bytes(const char* label, std::size_t count) {
  const auto buffer = allocate<std::byte, Memory>(label, count);
  return {std::make_shared<const Buffer<std::byte, Memory>>(buffer), buffer.data()};
}

/// What halos need of a host or a GPU beyond Kokkos: copies that run beside the instance's kernels,
/// and memory that other processes can map.
class Device {
 public:
  using Handle = std::array<char, 64>;

  virtual ~Device() = default;

  virtual Machine machine() const = 0;

  virtual Bytes allocate(std::size_t count) = 0;
  /// Sets the handle by which another process on the node can open it.
  virtual Bytes allocate_shared(std::size_t count, Handle& handle) = 0;
  virtual Bytes open(const Handle& handle, std::size_t count) = 0;
  /// No more processes will open the memory.
  virtual void retire(const Handle& /*handle*/) {}

  /// Later copies and waits come after the work that is queued on the instance now.
  virtual void follow_instance() {}
  virtual void copy(void* to, const void* from, std::size_t count) = 0;
  virtual void wait() {}
};

std::unique_ptr<Device> make_host_device();
std::unique_ptr<Device> make_gpu_device(const Kokkos::DefaultExecutionSpace& exec);

}  // namespace quarkos::detail
