#include "io/numbers.hpp"

#include <cfloat>
#include <cmath>
#include <complex>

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

template <class Real>
std::int64_t count_beyond(std::span<const std::byte> numbers, Real largest) {
  std::uint32_t count = 0;  // a chunk has fewer than 2³² numbers, and narrow lanes are faster
  for (std::size_t i = 0; i < numbers.size() / sizeof(Real); ++i) {
    count += std::fabs(element_at<Real>(numbers, i)) <= largest ? 0 : 1;
  }
  return count;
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

std::int64_t count_not_finite(std::span<const std::byte> numbers, FilePrecision precision,
                              FilePrecision held_as) {
  if (precision == FilePrecision::float32) return count_beyond<float>(numbers, FLT_MAX);
  return count_beyond<double>(numbers, held_as == FilePrecision::float32 ? FLT_MAX : DBL_MAX);
}

std::int64_t count_not_antihermitian(std::span<const std::byte> numbers, FilePrecision precision) {
  return precision == FilePrecision::float32 ? count_with_hermitian_part<float>(numbers)
                                             : count_with_hermitian_part<double>(numbers);
}

}  // namespace quarkos::detail
