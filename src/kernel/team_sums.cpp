#include <quarkos/kernel/detail/team_sums.hpp>

#include <atomic>
#include <bit>

#include <quarkos/lattice/detail/kept.hpp>

#include "runtime/clock.hpp"

namespace quarkos::detail {
namespace {

/// No eight bytes of a sum are all this: its bins would overflow, and its top is not negative.
constexpr int blank = 0x80;
static_assert(sizeof(BinnedSum) == 48, "each of its words must hold something that is never blank");

template <class Exec>
struct TotalsMemory {
  using Bytes = Buffer<char, typename Exec::memory_space>;

  Exec exec;
  std::size_t capacity = 0;
  Bytes on_device = {};
  Buffer<char, PinnedSpace> on_host = {};

  void make_room_for(std::size_t count) {
    constexpr std::size_t least = 64;
    if (count <= capacity) return;
    const char* label = "quarkos::sums";
    const std::size_t wanted = std::bit_ceil(std::max(count, least));
    on_host = allocate<char, PinnedSpace>(label, wanted * sizeof(BinnedSum));
    on_device = allocate_zeroed<char>(exec, label,
                                      wanted * (sizeof(SharedSum) + sizeof(double) + sizeof(int)));
    capacity = wanted;
  }

  GpuTotals totals() const {
    auto* shared = reinterpret_cast<SharedSum*>(on_device.data());
    auto* values = reinterpret_cast<double*>(shared + capacity);
    return {shared, reinterpret_cast<int*>(values + capacity), values,
            reinterpret_cast<BinnedSum*>(on_host.data())};
  }
};

}  // namespace

template <class Exec>
GpuTotals prepare_totals(const Exec& exec, const Lattice& lattice, int count) {
  auto& memory = kept_for<TotalsMemory<Exec>>(exec, lattice);
  memory.make_room_for(count);
  std::memset(memory.on_host.data(), blank, count * sizeof(BinnedSum));
  return memory.totals();
}

/// Watches the blank memory, which tells sooner than a fence returns. It gives up on a long queue,
/// which is as well left to a fence, and so on a kernel that has failed.
template <class Exec>
void wait_for_totals(const Exec& exec, const GpuTotals& prepared, int count, BinnedSum* totals) {
  constexpr std::chrono::milliseconds patience(2);
  constexpr std::uint64_t blank_word = blank * (UINT64_MAX / UINT8_MAX);
  const auto* word = reinterpret_cast<const volatile std::uint64_t*>(prepared.on_host);
  const auto* end = reinterpret_cast<const volatile std::uint64_t*>(prepared.on_host + count);
  for (const auto start = Clock::now(); word != end && Clock::now() - start < patience;) {
    while (word != end && *word != blank_word) ++word;
  }
  if (word != end) fence(exec, "quarkos::sums");
  std::atomic_thread_fence(std::memory_order_acquire);
  std::copy_n(prepared.on_host, count, totals);
}

#ifdef KOKKOS_ENABLE_CUDA
template GpuTotals prepare_totals(const Kokkos::Cuda&, const Lattice&, int);
template void wait_for_totals(const Kokkos::Cuda&, const GpuTotals&, int, BinnedSum*);
#endif

}  // namespace quarkos::detail
