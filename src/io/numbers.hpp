#pragma once

/// \file
/// Passes over the real numbers of a payload in host memory.

#include <cmath>
#include <complex>
#include <cstring>
#include <limits>
#include <span>

#include "io/payload.hpp"

namespace quarkos::detail {

template <class T>
T element_at(std::span<const std::byte> bytes, std::size_t index) {
  T element;
  std::memcpy(&element, bytes.data() + index * sizeof(T), sizeof(T));
  return element;
}

/// Calls `body` with a real number of this precision and an integer of its size.
template <class Body>
auto in_precision(FilePrecision precision, const Body& body) {
  return precision == FilePrecision::float32 ? body(float{}, std::int32_t{})
                                             : body(double{}, std::int64_t{});
}

/// Turns the payload's byte order into this machine's, or back.
inline void swap_if_foreign(std::span<std::byte> numbers, const Payload& payload) {
  if (payload.byte_order == std::endian::native) return;
  in_precision(payload.precision, [numbers](auto /*real*/, auto word) {
    for (std::size_t i = 0; i < numbers.size() / sizeof word; ++i) {
      word = element_at<decltype(word)>(numbers, i);
      word = sizeof word == 4 ? __builtin_bswap32(word) : __builtin_bswap64(word);
      std::memcpy(numbers.data() + i * sizeof word, &word, sizeof word);
    }
  });
}

/// Infinity if a number is NaN. Without their signs, floating-point numbers are ordered as their
/// bits are, with NaN last. A maximum of integers vectorises.
inline double largest_magnitude(std::span<const std::byte> numbers, FilePrecision precision) {
  return in_precision(precision, [numbers](auto real, auto largest) {
    using Bits = decltype(largest);
    for (std::size_t i = 0; i < numbers.size() / sizeof(Bits); ++i) {
      const Bits magnitude = element_at<Bits>(numbers, i) & std::numeric_limits<Bits>::max();
      largest = magnitude > largest ? magnitude : largest;
    }
    real = std::bit_cast<decltype(real)>(largest);
    return std::isnan(real) ? HUGE_VAL : real;
  });
}

/// Whether all 3 × 3 matrices are, to single precision.
inline bool are_antihermitian(std::span<const std::byte> numbers, FilePrecision precision) {
  return in_precision(precision, [numbers](auto real, auto /*word*/) {
    using Matrix = std::array<std::complex<decltype(real)>, 9>;
    for (std::size_t i = 0; i < numbers.size() / sizeof(Matrix); ++i) {
      const auto a = element_at<Matrix>(numbers, i);
      double size = 0;
      double hermitian_part = 0;
      for (int k = 0; k < 9; ++k) {
        size += std::norm(a[k]);
        hermitian_part += std::norm(a[k] + std::conj(a[k % 3 * 3 + k / 3]));
      }
      if (hermitian_part > 1e-10 * size) return false;
    }
    return true;
  });
}

}  // namespace quarkos::detail
