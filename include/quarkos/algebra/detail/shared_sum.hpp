#pragma once

/// \file
/// A BinnedSum taken apart, so that many threads can add to it at once and with the same bits.

#include <quarkos/algebra/detail/binned_sum.hpp>

namespace quarkos::detail {

/// One bin and its place among all powers of two, in a word. It holds the digits of 2³⁰ terms.
///
/// A sum keeps one bin in each slot, which is the place modulo their number. So sums add slot by
/// slot: the higher place wins, and equal places add.
class PlacedBin {
 public:
  KOKKOS_FORCEINLINE_FUNCTION PlacedBin(const BinnedSum& sum, int bin)
      : m_word(sum.m_bins[bin] * (1 << place_bits) + (sum.m_top + BinnedSum::bins - 1 - bin)) {}

  KOKKOS_FORCEINLINE_FUNCTION int place() const {
    return static_cast<int>(m_word & ((1 << place_bits) - 1));
  }
  KOKKOS_FORCEINLINE_FUNCTION int slot() const { return place() % BinnedSum::bins; }
  KOKKOS_FORCEINLINE_FUNCTION std::int64_t digits() const { return m_word >> place_bits; }

  /// For one of the same slot.
  KOKKOS_FORCEINLINE_FUNCTION PlacedBin& operator+=(PlacedBin other) {
    const std::int64_t higher = place() > other.place() ? m_word : other.m_word;
    m_word = place() == other.place() ? m_word + other.m_word - place() : higher;
    return *this;
  }

  static constexpr int places =
      (DBL_MAX_EXP - 1 - BinnedSum::lowest_exponent) / BinnedSum::digit_bits + BinnedSum::bins;

 private:
  static constexpr int place_bits = 7;
  static_assert(places <= 1 << place_bits);

  std::int64_t m_word;
};

/// It has a bin at every place, so adding takes only atomics of integers. All zero, it is empty.
class SharedSum {
 public:
  KOKKOS_FORCEINLINE_FUNCTION void add(PlacedBin bin) {
    Kokkos::atomic_add(&m_bins[bin.place()], bin.digits());
    Kokkos::atomic_fetch_max(&m_highest[bin.slot()], bin.place());
  }

  /// NaN and infinities, which no bin holds.
  KOKKOS_FORCEINLINE_FUNCTION void add_not_finite(const BinnedSum& sum) {
    if (sum.m_not_finite != 0) Kokkos::atomic_add(&m_not_finite, sum.m_not_finite);
  }

  /// Once all have added.
  KOKKOS_FORCEINLINE_FUNCTION BinnedSum total() const {
    BinnedSum sum;
    for (const int place : m_highest) sum.m_top = larger(sum.m_top, place - (BinnedSum::bins - 1));
    for (int bin = 0; bin < BinnedSum::bins; ++bin)
      sum.m_bins[bin] = m_bins[sum.m_top + BinnedSum::bins - 1 - bin];
    sum.m_not_finite = m_not_finite;
    return sum;
  }

  /// A thread for each place, or more, clears it together.
  KOKKOS_FORCEINLINE_FUNCTION void clear(int thread) {
    if (thread < PlacedBin::places) m_bins[thread] = 0;
    if (thread < BinnedSum::bins) m_highest[thread] = 0;
    if (thread == 0) m_not_finite = 0;
  }

 private:
  std::int64_t m_bins[PlacedBin::places] = {};
  int m_highest[BinnedSum::bins] = {};  // place of each slot, so that their atomics do not queue
  double m_not_finite = 0;
};

}  // namespace quarkos::detail
