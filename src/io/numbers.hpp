#pragma once

/// \file
/// Passes over the real numbers of a payload in host memory.

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>

#include "io/payload.hpp"

namespace quarkos::detail {

template <class T>
T element_at(std::span<const std::byte> bytes, std::size_t index) {
  T element;
  std::memcpy(&element, bytes.data() + index * sizeof(T), sizeof(T));
  return element;
}

/// Turns the payload's byte order into this machine's, or back.
void swap_if_foreign(std::span<std::byte> numbers, const Payload& payload);

/// Infinity if a number is NaN.
double largest_magnitude(std::span<const std::byte> numbers, FilePrecision precision);

/// Counts the 3 × 3 matrices that are not anti-Hermitian to single precision.
std::int64_t count_not_antihermitian(std::span<const std::byte> numbers, FilePrecision precision);

}  // namespace quarkos::detail
