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
    add_digits(has_room_for(term) ? term : make_room_for(term));
    return *this;
  }

  /// sums[i] += terms[i] with only one branch, so that a GPU's thread works on all at once.
  template <int N, class Terms>
  KOKKOS_FORCEINLINE_FUNCTION static void add_each(BinnedSum (&sums)[N], const Terms& terms) {
    double own[N];
    bool have_room = true;
    QUARKOS_UNROLL
    for (int i = 0; i < N; ++i) {
      own[i] = terms[i];
      have_room &= sums[i].has_room_for(own[i]);
    }
    if (!have_room) {
      QUARKOS_UNROLL
      for (int i = 0; i < N; ++i) own[i] = sums[i].make_room_for(own[i]);
    }
    QUARKOS_UNROLL
    for (int i = 0; i < N; ++i) sums[i].add_digits(own[i]);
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

  /// Within one unit of its last place. It takes only doubles, so that a GPU and its host agree.
  KOKKOS_FUNCTION double value() const {
    if (m_not_finite != 0) return m_not_finite;
    // After the carries, the bins make three exact doubles that do not overlap.
    constexpr std::int64_t mask = (1 << digit_bits) - 1;
    const std::int64_t third = m_bins[2] + (m_bins[3] >> digit_bits);
    const std::int64_t second = m_bins[1] + (third >> digit_bits);
    const std::int64_t first = m_bins[0] + (second >> digit_bits);
    const double high = static_cast<double>(first & ~mask) * base;
    const auto middle = static_cast<double>((first & mask) << digit_bits | (second & mask));
    const auto low = static_cast<double>((third & mask) << digit_bits | (m_bins[3] & mask));
    const double upper = high + middle;
    const double rest = middle - (upper - high) + low / (base * base);
    return std::ldexp(upper + rest, unit_exponent() - digit_bits);
  }

  static constexpr int bins = 4;

 private:
  template <class T>
  friend class LaneDigits;
  friend class PlacedBin;
  friend class SharedSum;

  static constexpr int digit_bits = 26;
  static constexpr double base = 1 << digit_bits;
  static constexpr int fraction_bits = DBL_MANT_DIG - 1;
  static constexpr int bias = DBL_MAX_EXP - 1;
  /// The least unit of a top bin is the least normal double. Lower bins hold the subnormal ones.
  static constexpr int lowest_exponent = 1 - bias;

  KOKKOS_FUNCTION int unit_exponent() const { return m_top * digit_bits + lowest_exponent; }

  /// 2 to the power of minus unit_exponent(). A product with it is quicker than ldexp.
  KOKKOS_FORCEINLINE_FUNCTION double inverse_unit() const {
    return bits_as<double>(static_cast<std::uint64_t>(bias - unit_exponent()) << fraction_bits);
  }

  KOKKOS_FORCEINLINE_FUNCTION bool has_room_for(double term) const {
    return std::fabs(term * inverse_unit()) < base;
  }

  /// Gives what is left for the bins, which is nothing of NaN or an infinity.
  KOKKOS_FUNCTION double make_room_for(double term) {
    const bool is_finite = std::fabs(term) <= DBL_MAX;
    m_not_finite += is_finite ? 0 : term;
    const double finite = is_finite ? term : 0;
    const auto biased =
        static_cast<int>(bits_as<std::uint64_t>(std::fabs(finite)) >> fraction_bits);
    raise_to((biased - bias - lowest_exponent) / digit_bits);
    return finite;
  }

  KOKKOS_FORCEINLINE_FUNCTION void add_digits(double term) {
    double rest = term * inverse_unit();
    QUARKOS_UNROLL
    for (std::int64_t& bin : m_bins) {
      const auto digit = static_cast<std::int32_t>(rest);
      bin += digit;
      rest = (rest - digit) * base;
    }
  }

  /// It selects, as an index that is not constant would put a GPU's bins in memory.
  KOKKOS_FUNCTION void raise_to(int top) {
    const int rise = larger(top - m_top, 0);
    QUARKOS_UNROLL
    for (int to = bins - 1; to >= 0; --to) {
      std::int64_t moved = 0;
      QUARKOS_UNROLL
      for (int from = 0; from < bins; ++from) moved = to - from == rise ? m_bins[from] : moved;
      m_bins[to] = moved;
    }
    m_top += rise;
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

  /// Zeros in float come here too while the sum is empty, as its inverse unit is then too large.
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
