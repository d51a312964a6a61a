#pragma once

#include <cmath>
#include <cstdint>

#include <quarkos/core/color.hpp>
#include <quarkos/field/random.hpp>

#ifdef __CUDACC__
#define R123_CUDA_DEVICE __host__ __device__
#endif
#define R123_USE_SSE 0
#include <Random123/philox.h>

namespace quarkos::detail {

/// Everything that the library draws random numbers for. The order is part of every result.
enum class RandomUse : std::uint32_t { vectors, spinors, matrices, links, su3_links, momenta };

/// Gaussian numbers as a pure function of the seed, their use and where they go. Each of those has
/// bits of its own in Philox's counter or key, so no two draws coincide.
struct GaussianSource {
  Seed seed;
  RandomUse use;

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
    static_assert(Lattice::max_volume <= std::int64_t{1} << 48 && max_components <= 1 << 16);
    const philox4x32_ctr_t bits =
        philox4x32_R(10,
                     {{low(site), high(site) | static_cast<std::uint32_t>(use) << 16,
                       component | seed.stream << 16, number | (seed.stream & 0xFFFF0000U)}},
                     {{low(seed.value), high(seed.value)}});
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
