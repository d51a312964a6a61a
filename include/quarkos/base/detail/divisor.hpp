#pragma once

#include <bit>
#include <cstdint>

#include <quarkos/base/kokkos.hpp>

namespace quarkos::detail {

/// Divides any 0 <= n < 2³¹ by a constant with one multiplication and one shift.
class Divisor {
 public:
  Divisor() = default;
  explicit Divisor(int value)
      : m_value(value),
        m_shift(31 + static_cast<int>(std::bit_width(static_cast<unsigned>(value - 1)))),
        m_reciprocal(
            static_cast<std::uint32_t>(((std::uint64_t{1} << m_shift) + value - 1) / value)) {}

  KOKKOS_FORCEINLINE_FUNCTION int value() const { return m_value; }
  KOKKOS_FORCEINLINE_FUNCTION int quotient(int n) const {
    return static_cast<int>(std::uint64_t{static_cast<std::uint32_t>(n)} * m_reciprocal >> m_shift);
  }
  KOKKOS_FORCEINLINE_FUNCTION int remainder(int n) const { return n - quotient(n) * m_value; }

  /// Takes the lowest digit, in this base, off n.
  KOKKOS_FORCEINLINE_FUNCTION int pop_digit(int& n) const {
    const int rest = quotient(n);
    const int digit = n - rest * m_value;
    n = rest;
    return digit;
  }

 private:
  int m_value = 1;
  int m_shift = 31;
  std::uint32_t m_reciprocal = std::uint32_t{1} << 31;
};

template <class Integer>
KOKKOS_FORCEINLINE_FUNCTION constexpr Integer divide_up(Integer n, Integer by) {
  return (n + by - 1) / by;
}

}  // namespace quarkos::detail
