// A host as a Device. Its shared memory is POSIX's.

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <random>

#include "halo/device.hpp"

namespace quarkos::detail {
namespace {

void check_call(const char* call, int error) {
  require(error == 0, call, " says \"", std::strerror(error), '"');
}

Bytes map_shared(const char* name, std::size_t count, bool create) {
  const int file = shm_open(name, O_RDWR | (create ? O_CREAT | O_EXCL : 0), S_IRUSR | S_IWUSR);
  check_call("shm_open", file < 0 ? errno : 0);
  // Reserving the pages turns a full /dev/shm into an error here, and not a signal later.
  const int no_room = create ? posix_fallocate(file, 0, static_cast<off_t>(count)) : 0;
  void* memory =
      no_room != 0 ? MAP_FAILED : mmap(nullptr, count, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
  const int not_mapped = memory == MAP_FAILED ? errno : 0;
  close(file);
  if (memory == MAP_FAILED && create) shm_unlink(name);
  check_call("posix_fallocate", no_room);
  check_call("mmap", not_mapped);
  return {static_cast<std::byte*>(memory), [count](std::byte* start) { munmap(start, count); }};
}

class HostDevice : public Device {
 public:
  Machine machine() const override { return {}; }

  Bytes allocate(std::size_t count) override {
    Bytes bytes = allocate_bytes<Kokkos::HostSpace>("quarkos::halo::buffer", count);
    if (count > 0) std::memset(bytes.get(), 0, count);  // messages carry their padding
    return bytes;
  }

  Bytes allocate_shared(std::size_t count, Handle& handle) override {
    concatenate("/quarkos-", getpid(), '-', std::random_device{}())
        .copy(handle.data(), handle.size() - 1);
    return map_shared(handle.data(), count, true);
  }

  Bytes open(const Handle& handle, std::size_t count) override {
    return map_shared(handle.data(), count, false);
  }

  void retire(const Handle& handle) override { shm_unlink(handle.data()); }

  void copy(void* to, const void* from, std::size_t count) override {
    std::memcpy(to, from, count);
  }
};

}  // namespace

std::unique_ptr<Device> make_host_device() { return std::make_unique<HostDevice>(); }

}  // namespace quarkos::detail
