#include "io/numbers.hpp"

#include <bit>
#include <cmath>
#include <complex>
#include <limits>

namespace quarkos::detail {
namespace {

std::uint32_t swapped(std::uint32_t word) { return __builtin_bswap32(word); }
std::uint64_t swapped(std::uint64_t word) { return __builtin_bswap64(word); }

template <class Word>
void swap_words(std::span<std::byte> bytes) {
  for (std::size_t i = 0; i < bytes.size() / sizeof(Word); ++i) {
    const Word word = swapped(element_at<Word>(bytes, i));
    std::memcpy(bytes.data() + i * sizeof(Word), &word, sizeof(Word));
  }
}

/// Without their signs, floating-point numbers are ordered as their bits are, with NaN last. A
/// maximum of integers vectorises.
template <class Real, class Bits>
double largest_of(std::span<const std::byte> numbers) {
  Bits largest = 0;
  for (std::size_t i = 0; i < numbers.size() / sizeof(Bits); ++i) {
    const Bits magnitude = element_at<Bits>(numbers, i) & std::numeric_limits<Bits>::max();
    largest = magnitude > largest ? magnitude : largest;
  }
  const auto real = std::bit_cast<Real>(largest);
  return std::isnan(real) ? HUGE_VAL : real;
}

template <class Real>
std::int64_t count_with_hermitian_part(std::span<const std::byte> numbers) {
  using Matrix = std::array<std::complex<Real>, 9>;
  std::int64_t count = 0;
  for (std::size_t i = 0; i < numbers.size() / sizeof(Matrix); ++i) {
    const auto a = element_at<Matrix>(numbers, i);
    double size = 0;
    double hermitian_part = 0;
    for (int k = 0; k < 9; ++k) {
      size += std::norm(a[k]);
      hermitian_part += std::norm(a[k] + std::conj(a[k % 3 * 3 + k / 3]));
    }
    if (hermitian_part > 1e-10 * size) ++count;
  }
  return count;
}

}  // namespace

void swap_if_foreign(std::span<std::byte> numbers, const Payload& payload) {
  if (payload.byte_order == std::endian::native) return;
  if (payload.precision == FilePrecision::float32) {
    swap_words<std::uint32_t>(numbers);
  } else {
    swap_words<std::uint64_t>(numbers);
  }
}

double largest_magnitude(std::span<const std::byte> numbers, FilePrecision precision) {
  return precision == FilePrecision::float32 ? largest_of<float, std::int32_t>(numbers)
                                             : largest_of<double, std::int64_t>(numbers);
}

std::int64_t count_not_antihermitian(std::span<const std::byte> numbers, FilePrecision precision) {
  return precision == FilePrecision::float32 ? count_with_hermitian_part<float>(numbers)
                                             : count_with_hermitian_part<double>(numbers);
}

}  // namespace quarkos::detail
