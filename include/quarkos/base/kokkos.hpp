#pragma once

/// \file
/// Everything that differs between Kokkos versions (3.4 to 5.x) or between compiler passes.

#include <cstdint>
#include <type_traits>

#include <Kokkos_Core.hpp>

#include <quarkos/config.hpp>

#ifdef __CUDA_ARCH__
#define QUARKOS_UNROLL _Pragma("unroll")
#define QUARKOS_UNROLL_ON_GPU _Pragma("unroll")
#define QUARKOS_KEEP_LOOP _Pragma("unroll 1")
#define QUARKOS_CALL_ON_HOST KOKKOS_FORCEINLINE_FUNCTION
#else
#ifdef __CUDACC__  // nvcc's host pass knows no GCC pragma, and drops its own
#define QUARKOS_UNROLL
#else
#define QUARKOS_UNROLL _Pragma("GCC unroll 32")
#endif
#define QUARKOS_UNROLL_ON_GPU
#define QUARKOS_KEEP_LOOP
/// A matrix of packs fills more than the host's registers, so inlining its products only grows
/// the code. On a GPU a call would force the operands out of registers.
#define QUARKOS_CALL_ON_HOST KOKKOS_INLINE_FUNCTION __attribute__((noinline))
#endif

/// For a lambda around a kernel's body, which GCC would otherwise call.
#define QUARKOS_INLINE_LAMBDA __attribute__((always_inline))

/// Keeps a rare path out of a kernel's register budget.
#define QUARKOS_RARE_FUNCTION KOKKOS_FUNCTION __attribute__((noinline))

namespace quarkos {

/// Page-locked host memory on a GPU build, ordinary host memory otherwise.
#if KOKKOS_VERSION >= 40000
using PinnedSpace = Kokkos::SharedHostPinnedSpace;
#else
using PinnedSpace = Kokkos::HostSpace;
#endif

namespace detail {

/// Whether this pass of the compiler makes device code.
#ifdef __CUDA_ARCH__
inline constexpr bool on_device = true;
#else
inline constexpr bool on_device = false;
#endif

/// Makes a GPU's compiler finish a number here, and forget how it was made. It emits no
/// instruction.
template <class T>
KOKKOS_FORCEINLINE_FUNCTION void pin([[maybe_unused]] T& value) {
#ifdef __CUDA_ARCH__
  if constexpr (std::is_same_v<T, float>) asm volatile("" : "+f"(value));
  if constexpr (std::is_same_v<T, double>) asm volatile("" : "+d"(value));
  if constexpr (std::is_same_v<T, std::int64_t>) asm volatile("" : "+l"(value));
#endif
}

template <class Exec>
inline constexpr bool is_host = Kokkos::SpaceAccessibility<Exec, Kokkos::HostSpace>::accessible;

template <class Exec>
inline void fence(const Exec& exec, [[maybe_unused]] const char* label) {
#if KOKKOS_VERSION >= 30500
  exec.fence(label);
#else
  exec.fence();
#endif
}

/// A number that tells apart the instances whose work can be in flight at the same time.
template <class Exec>
inline std::uint32_t instance_number(const Exec& exec) {
  return Kokkos::Tools::Experimental::device_id(exec);
}

template <class Exec>
inline bool same_instance(const Exec& a, const Exec& b) {
#if KOKKOS_VERSION >= 40000
  return a == b;
#else
  return instance_number(a) == instance_number(b);
#endif
}

/// Base of a reduction functor whose `Value` starts as `Value{}` and joins with `+=`.
template <class Value>
struct Reduction {
  using value_type = Value;

  KOKKOS_FUNCTION void init(Value& value) const { value = Value{}; }
#if KOKKOS_VERSION >= 30700
  KOKKOS_FUNCTION void join(Value& total, const Value& part) const { total += part; }
#else
  KOKKOS_FUNCTION void join(volatile Value& total, const volatile Value& part) const {
    const_cast<Value&>(total) += const_cast<const Value&>(part);
  }
#endif
};

}  // namespace detail
}  // namespace quarkos
