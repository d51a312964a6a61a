#pragma once

#include <cfloat>
#include <cmath>
#include <cstdint>
#include <cstring>

#include <quarkos/algebra/detail/permutation.hpp>

namespace quarkos::detail {

/// A sum of doubles whose bits do not depend on the order or grouping of its terms.
///
/// Each term is cut into 26-bit digits at fixed powers of two. The four bins from the largest
/// term's downwards hold the exact integer sums of their digits, and lower digits are dropped.
/// That keeps at least 78 bits below the largest term, for up to 2³⁷ terms.
class BinnedSum {
 public:
  KOKKOS_FORCEINLINE_FUNCTION BinnedSum& operator+=(double term) {
    // Most terms fit under the top bin, and a product is quicker than ldexp.
    double rest = term * inverse_unit();
    if (!(std::fabs(rest) < base)) rest = make_room_for(term);
    QUARKOS_UNROLL
    for (std::int64_t& bin : m_bins) {
      const auto digit = static_cast<std::int32_t>(rest);
      bin += digit;
      rest = (rest - digit) * base;
    }
    return *this;
  }

  KOKKOS_FUNCTION BinnedSum& operator+=(BinnedSum other) {
    if (other.m_top != m_top) {
      raise_to(other.m_top);
      other.raise_to(m_top);
    }
    for (int i = 0; i < bins; ++i) m_bins[i] += other.m_bins[i];
    m_not_finite += other.m_not_finite;
    return *this;
  }

  double value() const {
    long double total = 0;
    for (const std::int64_t bin : m_bins) total = total * base + static_cast<long double>(bin);
    const int exponent = unit_exponent() - (bins - 1) * digit_bits;
    return static_cast<double>(std::ldexp(total, exponent)) + m_not_finite;
  }

 private:
  template <class T>
  friend class LaneDigits;

  static constexpr int bins = 4;
  static constexpr int digit_bits = 26;
  static constexpr double base = 1 << digit_bits;
  static constexpr int lowest_exponent = DBL_MIN_EXP - DBL_MANT_DIG;

  KOKKOS_FUNCTION int unit_exponent() const { return m_top * digit_bits + lowest_exponent; }

  /// 2 to the power of minus unit_exponent(), or infinity if that is too large.
  KOKKOS_FORCEINLINE_FUNCTION double inverse_unit() const {
    constexpr int bias = DBL_MAX_EXP - 1;
    const int biased = -larger(unit_exponent() - bias, -2 * bias - 1);
    return bits_as<double>(static_cast<std::uint64_t>(biased) << (DBL_MANT_DIG - 1));
  }

  /// Gives what is to be added, in units of the top bin.
  KOKKOS_FUNCTION double make_room_for(double term) {
    if (!(std::fabs(term) <= DBL_MAX)) m_not_finite += term;
    if (!(std::fabs(term) <= DBL_MAX) || term == 0) return 0;
    int exponent = 0;
    std::frexp(term, &exponent);
    raise_to((exponent - 1 - lowest_exponent) / digit_bits);
    return std::ldexp(term, -unit_exponent());
  }

  KOKKOS_FUNCTION void raise_to(int top) {
    for (int step = 0; step < bins && m_top + step < top; ++step) {
      for (int i = bins - 1; i > 0; --i) m_bins[i] = m_bins[i - 1];
      m_bins[0] = 0;
    }
    if (top > m_top) m_top = top;
  }

  std::int64_t m_bins[bins] = {};
  double m_not_finite = 0;
  int m_top = 0;
  [[maybe_unused]] int m_padding = 0;  // or nvcc copies a sum byte by byte
};

/// Packs of T on their way into one BinnedSum, which nothing else may change until `move_to`. Each
/// lane adds up its own digits, as adding across lanes would be most of the work.
template <class T>
class LaneDigits {
 public:
  /// Cutting off digits is exact in either precision.
  KOKKOS_FORCEINLINE_FUNCTION void add(BinnedSum& sum, const Pack<T>& terms) {
    const Pack<T> factor(static_cast<T>(BinnedSum::base));
    Pack<T> rest = terms * static_cast<T>(sum.inverse_unit());
    const auto misfits = if_at_least(factor * (factor - 8), rest * rest, Pack<T>(0), Pack<T>(-1));
    if (where_negative(cast<int>(misfits)) != 0) return add_each_lane(sum, terms);
    QUARKOS_UNROLL
    for (Digits& bin : m_bins) {
      const Digits digits = cast<int>(rest);
      bin = bin + digits;
      rest = (rest - cast<T>(digits)) * factor;
    }
    if (++m_packs == most_packs) move_to(sum);
  }

  KOKKOS_FORCEINLINE_FUNCTION void add(BinnedSum& sum, const WidePack& terms) {
    Pack<double> halves[2];
    std::memcpy(&halves[0].v, &terms.v, sizeof halves[0]);
    std::memcpy(&halves[1].v, reinterpret_cast<const double*>(&terms.v) + Pack<double>::lanes,
                sizeof halves[1]);
    add(sum, halves[0]);
    add(sum, halves[1]);
  }

  QUARKOS_RARE_FUNCTION void move_to(BinnedSum& sum) {
    for (int i = 0; i < BinnedSum::bins; ++i) {
      std::int64_t total = 0;
      for (int lane = 0; lane < Digits::lanes; ++lane) total += m_bins[i].v[lane];
      sum.m_bins[i] += total;
    }
    *this = {};
  }

 private:
  using Digits = LaneNumbers<T>;
  /// So many digits fit in an int.
  static constexpr int most_packs = 1 << (31 - BinnedSum::digit_bits);

  /// Zeros come here too while the sum is empty, as it then has no unit.
  QUARKOS_RARE_FUNCTION void add_each_lane(BinnedSum& sum, Pack<T> terms) {
    if (m_packs > 0) move_to(sum);
    for (int lane = 0; lane < Pack<T>::lanes; ++lane) {
      if (const T term = get_lane(terms, lane); term != 0) sum += term;
    }
  }

  Digits m_bins[BinnedSum::bins] = {};
  int m_packs = 0;
};

}  // namespace quarkos::detail
