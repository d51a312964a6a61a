#pragma once

#include <cmath>
#include <cstdint>

#include <quarkos/core/color.hpp>

#ifdef __CUDACC__
#define R123_CUDA_DEVICE __host__ __device__
#endif
#define R123_USE_SSE 0
#include <Random123/philox.h>

namespace quarkos::detail {

/// Gaussian numbers as a pure function of the seed and of where they go.
struct GaussianSource {
  std::uint64_t seed;

  /// A tensor whose entries have ⟨|z|²⟩ = 1.
  template <class Value>
  KOKKOS_INLINE_FUNCTION Value draw(std::int64_t global_site, int component) const {
    Value value;
    for (int i = 0; i < Value::size; ++i) value[i] = entry(global_site, component, i);
    return value;
  }

 private:
  KOKKOS_INLINE_FUNCTION Complex<double> entry(std::uint64_t site, std::uint32_t component,
                                               std::uint32_t number) const {
    constexpr double two_pi = 6.283185307179586;
    const philox4x32_ctr_t bits =
        philox4x32_R(10, {{low(site), high(site), component, number}}, {{low(seed), high(seed)}});
    // Box-Muller
    const double radius = std::sqrt(-std::log(uniform(bits.v[0], bits.v[1])));
    const double angle = two_pi * uniform(bits.v[2], bits.v[3]);
    return {radius * std::cos(angle), radius * std::sin(angle)};
  }

  KOKKOS_INLINE_FUNCTION static std::uint32_t low(std::uint64_t n) { return n & UINT32_MAX; }
  KOKKOS_INLINE_FUNCTION static std::uint32_t high(std::uint64_t n) { return n >> 32; }

  /// In (0, 1], from 53 of the bits.
  KOKKOS_INLINE_FUNCTION static double uniform(std::uint64_t upper, std::uint64_t lower) {
    return static_cast<double>((upper << 21 | lower >> 11) + 1) * 0x1p-53;
  }
};

}  // namespace quarkos::detail
