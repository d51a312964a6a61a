#pragma once

/// \file
/// SIMD packs, and the few operations that let one formula run on a number or on a pack.

#include <cmath>
#include <concepts>
#include <cstdint>
#include <cstring>
#include <type_traits>

#include <quarkos/base/kokkos.hpp>

#if defined(__FMA__) && !defined(__CUDA_ARCH__)
#include <immintrin.h>
#endif

namespace quarkos::detail {

/// 16-bit integers stand for floats, and so have as many lanes.
template <class T>
inline constexpr int simd_lanes = QUARKOS_SIMD_BYTES / (sizeof(T) < 4 ? 4 : sizeof(T));

#ifdef __CUDA_ARCH__
/// nvcc's device pass has to parse host kernels but refuses vector extensions. It emits no code
/// for packs, so these declarations are all that it needs.
template <class T, int Lanes>
struct alignas(Lanes * sizeof(T)) NativeVector {
  T lanes[Lanes];
  KOKKOS_FUNCTION T& operator[](int);
  KOKKOS_FUNCTION T operator[](int) const;
  KOKKOS_FUNCTION NativeVector operator-() const;
  KOKKOS_FUNCTION NativeVector operator+(const NativeVector&) const;
  KOKKOS_FUNCTION NativeVector operator-(const NativeVector&) const;
  KOKKOS_FUNCTION NativeVector operator*(const NativeVector&) const;
  KOKKOS_FUNCTION NativeVector operator/(const NativeVector&) const;
  KOKKOS_FUNCTION NativeVector operator&(const NativeVector&) const;
  KOKKOS_FUNCTION NativeVector operator<<(int) const;
  KOKKOS_FUNCTION NativeVector operator>>(int) const;
};
#else
template <class T, int Lanes>
struct VectorOf {
  // GCC drops the attribute from an alias declaration.
  // NOLINTNEXTLINE(modernize-use-using)
  typedef T type __attribute__((vector_size(Lanes * sizeof(T))));
};
template <class T, int Lanes>
using NativeVector = typename VectorOf<T, Lanes>::type;
#endif

/// One number from each of `lanes` sites. Floats that are widened to doubles fill two registers.
template <class T, int Lanes = simd_lanes<T>>
struct Pack {
  static constexpr int lanes = Lanes;
  NativeVector<T, Lanes> v;

  Pack() = default;
  // With trivial copies, GCC moves matrices of packs in 16-byte pieces through the stack, and the
  // wider loads that follow stall. That costs a factor of 5.
  // NOLINTBEGIN(modernize-use-equals-default)
  KOKKOS_FORCEINLINE_FUNCTION Pack(const Pack& other) : v(other.v) {}
  KOKKOS_FORCEINLINE_FUNCTION Pack& operator=(const Pack& other) {
    v = other.v;
    return *this;
  }
  // NOLINTEND(modernize-use-equals-default)
  KOKKOS_FORCEINLINE_FUNCTION explicit Pack(const NativeVector<T, Lanes>& vector) : v(vector) {}
  // Implicit, so that constants can stand in formulas.
  KOKKOS_FORCEINLINE_FUNCTION Pack([[maybe_unused]] T value) {
#ifndef __CUDA_ARCH__
    v = value - NativeVector<T, Lanes>{};
#endif
  }

  KOKKOS_FORCEINLINE_FUNCTION friend Pack operator-(const Pack& a) { return Pack(-a.v); }
  KOKKOS_FORCEINLINE_FUNCTION friend Pack operator+(const Pack& a, const Pack& b) {
    return Pack(a.v + b.v);
  }
  KOKKOS_FORCEINLINE_FUNCTION friend Pack operator-(const Pack& a, const Pack& b) {
    return Pack(a.v - b.v);
  }
  KOKKOS_FORCEINLINE_FUNCTION friend Pack operator*(const Pack& a, const Pack& b) {
    return Pack(a.v * b.v);
  }
  KOKKOS_FORCEINLINE_FUNCTION friend Pack operator/(const Pack& a, const Pack& b) {
    return Pack(a.v / b.v);
  }
  KOKKOS_FORCEINLINE_FUNCTION Pack& operator+=(const Pack& b) { return *this = *this + b; }
  KOKKOS_FORCEINLINE_FUNCTION Pack& operator-=(const Pack& b) { return *this = *this - b; }
  KOKKOS_FORCEINLINE_FUNCTION Pack& operator*=(const Pack& b) { return *this = *this * b; }
  KOKKOS_FORCEINLINE_FUNCTION Pack& operator/=(const Pack& b) { return *this = *this / b; }
  KOKKOS_FORCEINLINE_FUNCTION friend Pack operator&(const Pack& a, const Pack& b) {
    return Pack(a.v & b.v);
  }
  KOKKOS_FORCEINLINE_FUNCTION Pack operator<<(int bits) const { return Pack(v << bits); }
  KOKKOS_FORCEINLINE_FUNCTION Pack operator>>(int bits) const { return Pack(v >> bits); }
};

template <class T>
concept Arithmetic = std::is_arithmetic_v<T>;

template <class T, class... Allowed>
concept AnyOf = (std::same_as<T, Allowed> || ...);

template <class T>
inline constexpr bool is_pack = false;
template <class T, int Lanes>
inline constexpr bool is_pack<Pack<T, Lanes>> = true;

#if defined(__CUDA_ARCH__) || defined(__FMA__) || defined(__ARM_FEATURE_FMA)
inline constexpr bool has_fma = true;
#else
inline constexpr bool has_fma = false;
#endif

/// c + a b, or c − a b, rounded once where the hardware can. All code is built with contraction
/// off, so these are its only fused operations and every copy of a formula rounds alike.
template <bool Subtract = false, std::floating_point T>
KOKKOS_FORCEINLINE_FUNCTION T fused(T a, T b, T c) {
  if constexpr (has_fma) {
    return std::fma(Subtract ? -a : a, b, c);
  } else {
    return Subtract ? c - a * b : c + a * b;
  }
}

#if defined(__FMA__) && !defined(__CUDA_ARCH__) && QUARKOS_SIMD_BYTES == 32
#define QUARKOS_X86_SIMD(operation) _mm256_##operation
#define QUARKOS_X86_WIDEN(operation, a) _mm256_##operation(a)
#elif defined(__AVX512F__) && !defined(__CUDA_ARCH__) && QUARKOS_SIMD_BYTES == 64
#define QUARKOS_X86_SIMD(operation) _mm512_##operation
// GCC 12 warns of its own undefined operand in the forms without a mask.
#define QUARKOS_X86_WIDEN(operation, a) _mm512_maskz_##operation(-1, a)
#endif

template <bool Subtract = false, class T>
KOKKOS_FORCEINLINE_FUNCTION Pack<T> fused(const Pack<T>& a, const Pack<T>& b, const Pack<T>& c) {
#ifdef QUARKOS_X86_SIMD
  if constexpr (std::is_same_v<T, double>) {
    return Pack<T>(Subtract ? QUARKOS_X86_SIMD(fnmadd_pd)(a.v, b.v, c.v)
                            : QUARKOS_X86_SIMD(fmadd_pd)(a.v, b.v, c.v));
  } else {
    return Pack<T>(Subtract ? QUARKOS_X86_SIMD(fnmadd_ps)(a.v, b.v, c.v)
                            : QUARKOS_X86_SIMD(fmadd_ps)(a.v, b.v, c.v));
  }
#else
  if constexpr (has_fma) {
    Pack<T> result = c;
    for (int i = 0; i < Pack<T>::lanes; ++i) {
      result.v[i] = fused<Subtract, T>(a.v[i], b.v[i], c.v[i]);
    }
    return result;
  } else {
    return Subtract ? c - a * b : c + a * b;
  }
#endif
}

/// A pack that is one of the processor's vectors.
template <class T>
concept NativePack = AnyOf<T, Pack<double>, Pack<float>>;

/// A copy that a host's compiler must make here, and in a register. GCC would load a pack again for
/// each use, and the loads would then bound a product.
template <class T>
KOKKOS_FORCEINLINE_FUNCTION T in_register(T a) {
#ifdef QUARKOS_X86_SIMD
  if constexpr (NativePack<T>) asm("" : "+v"(a.v));
#endif
  return a;
}

using WidePack = Pack<double, simd_lanes<float>>;

template <bool Subtract = false>
KOKKOS_FORCEINLINE_FUNCTION WidePack fused(const WidePack& a, const WidePack& b,
                                           const WidePack& c) {
  WidePack result;
  QUARKOS_UNROLL
  for (int at = 0; at < 2 * QUARKOS_SIMD_BYTES; at += QUARKOS_SIMD_BYTES) {
    const auto half = [&](const WidePack& whole) {
      Pack<double> part;
      std::memcpy(&part.v, reinterpret_cast<const char*>(&whole.v) + at, QUARKOS_SIMD_BYTES);
      return part;
    };
    const Pack<double> sum = fused<Subtract>(half(a), half(b), half(c));
    std::memcpy(reinterpret_cast<char*>(&result.v) + at, &sum.v, QUARKOS_SIMD_BYTES);
  }
  return result;
}

template <std::floating_point T>
KOKKOS_FORCEINLINE_FUNCTION T square_root(T a) {
  return std::sqrt(a);
}

template <class T, int Lanes>
KOKKOS_FORCEINLINE_FUNCTION Pack<T, Lanes> square_root(const Pack<T, Lanes>& a) {
  Pack<T, Lanes> result = a;
  for (int i = 0; i < Lanes; ++i) result.v[i] = square_root<T>(a.v[i]);
  return result;
}

// 1 / a and 1 / √a. A GPU's `Rough` ones, for floats, may be two ulp out, but have no branch.

template <bool Rough, class T>
KOKKOS_FORCEINLINE_FUNCTION T reciprocal(const T& a) {
#ifdef __CUDA_ARCH__
  if constexpr (Rough && std::is_same_v<T, float>) return __fdividef(1, a);
#endif
  return T(1.0F) / a;
}

template <bool Rough, class T>
KOKKOS_FORCEINLINE_FUNCTION T inverse_root(const T& a) {
#ifdef __CUDA_ARCH__
  if constexpr (Rough && std::is_same_v<T, float>) return rsqrtf(a);
#endif
  return T(1.0F) / square_root(a);
}

/// A number is a pack of one lane.
template <Arithmetic T>
KOKKOS_FORCEINLINE_FUNCTION T get_lane(T a, int /*lane*/) {
  return a;
}
template <class T, int Lanes>
KOKKOS_FORCEINLINE_FUNCTION T get_lane(const Pack<T, Lanes>& a, int lane) {
  return a.v[lane];
}
template <Arithmetic T, Arithmetic From>
KOKKOS_FORCEINLINE_FUNCTION void set_lane(T& a, int /*lane*/, From value) {
  a = static_cast<T>(value);
}
template <class T, int Lanes, Arithmetic From>
KOKKOS_FORCEINLINE_FUNCTION void set_lane(Pack<T, Lanes>& a, int lane, From value) {
  a.v[lane] = static_cast<T>(value);
}

/// The type of one lane of `T`.
template <class T>
using LaneOf = decltype(get_lane(std::declval<T>(), 0));

/// `value` in every lane of a `T`.
template <class T>
KOKKOS_FORCEINLINE_FUNCTION T broadcast(double value) {
  return T(static_cast<LaneOf<T>>(value));
}

/// Each lane as another type with as many lanes.
template <class To, Arithmetic T>
KOKKOS_FORCEINLINE_FUNCTION To cast(T a) {
  return static_cast<To>(a);
}
template <class To, class T, int Lanes>
KOKKOS_FORCEINLINE_FUNCTION Pack<To, Lanes> cast([[maybe_unused]] const Pack<T, Lanes>& a) {
#ifdef __CUDA_ARCH__
  return Pack<To, Lanes>(To{});
#else
  using Converted = NativeVector<To, Lanes>;
#if defined(QUARKOS_X86_SIMD) && !defined(__clang__)
  // GCC would widen the two halves apart, in four instructions for one.
  if constexpr (sizeof(Converted) == QUARKOS_SIMD_BYTES && sizeof(To) == 2 * sizeof(T)) {
    const auto widened = [](const auto& wide) QUARKOS_INLINE_LAMBDA {
      Pack<To, Lanes> result;
      std::memcpy(&result.v, &wide, sizeof wide);
      return result;
    };
    if constexpr (std::is_same_v<T, std::int16_t> && std::is_integral_v<To>) {
      NativeVector<long long, Lanes / 4> bits;
      std::memcpy(&bits, &a.v, sizeof bits);
      return widened(QUARKOS_X86_WIDEN(cvtepi16_epi32, bits));
    } else if constexpr (std::is_same_v<T, int> && std::is_same_v<To, double>) {
      NativeVector<long long, Lanes / 2> bits;
      std::memcpy(&bits, &a.v, sizeof bits);
      return widened(QUARKOS_X86_WIDEN(cvtepi32_pd, bits));
    } else if constexpr (std::is_same_v<T, float> && std::is_same_v<To, double>) {
      return widened(QUARKOS_X86_WIDEN(cvtps_pd, a.v));
    }
  }
#endif
  return Pack<To, Lanes>(__builtin_convertvector(a.v, Converted));
#endif
}

#undef QUARKOS_X86_SIMD
#undef QUARKOS_X86_WIDEN

/// Each lane's bits as another type of the same size.
template <class To, Arithmetic T>
KOKKOS_FORCEINLINE_FUNCTION To bits_as(T a) {
  To result;
  std::memcpy(&result, &a, sizeof result);
  return result;
}
template <class To, class T>
KOKKOS_FORCEINLINE_FUNCTION Pack<To> bits_as(const Pack<T>& a) {
  Pack<To> result;
  std::memcpy(&result.v, &a.v, sizeof result);
  return result;
}

/// a >= b ? x : y in each lane.
template <Arithmetic T>
KOKKOS_FORCEINLINE_FUNCTION T if_at_least(T a, T b, T x, T y) {
  return a >= b ? x : y;
}
template <class T, int Lanes>
KOKKOS_FORCEINLINE_FUNCTION Pack<T, Lanes> if_at_least([[maybe_unused]] const Pack<T, Lanes>& a,
                                                       [[maybe_unused]] const Pack<T, Lanes>& b,
                                                       const Pack<T, Lanes>& x,
                                                       [[maybe_unused]] const Pack<T, Lanes>& y) {
#ifdef __CUDA_ARCH__
  return x;
#else
  return Pack<T, Lanes>(a.v >= b.v ? x.v : y.v);
#endif
}

template <class T>
KOKKOS_FORCEINLINE_FUNCTION T larger(const T& a, const T& b) {
  return if_at_least(a, b, a, b);
}

/// The larger of |a| and |b|.
template <class T>
KOKKOS_FORCEINLINE_FUNCTION T larger_magnitude(const T& a, const T& b) {
  if constexpr (std::floating_point<T>) {
    return std::fmax(std::fabs(a), std::fabs(b));
  } else {
    return larger(larger(a, -a), larger(b, -b));
  }
}

}  // namespace quarkos::detail
