#include <quarkos/field/fingerprint.hpp>

#include <algorithm>
#include <cstring>

#include <quarkos/field/detail/prefetch.hpp>
#include <quarkos/runtime/detail/launch.hpp>

namespace quarkos::detail {
namespace {

/// Bits of no pattern: the fractions of √2, √3 and √5.
constexpr std::uint64_t root2 = 0x6a09e667f3bcc909;
constexpr std::uint64_t root3 = 0xbb67ae8584caa73b;
constexpr std::uint64_t root5 = 0x3c6ef372fe94f82b;

/// Both halves of the product, so that a sign bit reaches all others. A sum would let two changed
/// signs cancel, and rephasing changes nothing else.
KOKKOS_INLINE_FUNCTION std::uint64_t mix(std::uint64_t a, std::uint64_t b) {
  __extension__ const auto product = static_cast<unsigned __int128>(a) * b;
  return static_cast<std::uint64_t>(product) ^ static_cast<std::uint64_t>(product >> 64);
}

/// Chains that do not wait for each other's products.
class Digest {
 public:
  explicit Digest(std::uint64_t place) {
    for (std::size_t i = 0; i < chains; ++i) m_states[i] = mix((place * chains + i) ^ root3, root5);
  }

  void add(const char* bytes, std::size_t count) {
    for (; count >= block_bytes; count -= block_bytes, bytes += block_bytes) {
      prefetch<block_bytes>(bytes, /*ahead=*/32);
      add_block(bytes);
    }
    if (count == 0) return;
    char padded[block_bytes] = {};
    std::memcpy(padded, bytes, count);
    add_block(padded);
  }

  std::uint64_t value() const {
    std::uint64_t sum = 0;
    for (const std::uint64_t state : m_states) sum += mix(state ^ root3, root2);
    return sum;
  }

 private:
  static constexpr std::size_t chains = 8;
  static constexpr std::size_t block_bytes = 16 * chains;

  void add_block(const char* bytes) {
    QUARKOS_UNROLL
    for (std::size_t i = 0; i < chains; ++i) {
      std::uint64_t words[2];
      std::memcpy(words, bytes + i * sizeof words, sizeof words);
      m_states[i] = mix(words[0] ^ root2, words[1] ^ m_states[i]);
    }
  }

  std::uint64_t m_states[chains];
};

constexpr std::int64_t sites_in_a_piece = 64;

struct DigestPieces {
  HostBytes host;
  std::int64_t pieces;  ///< of each array

  void operator()(std::int64_t n, std::uint64_t& sum) const {
    const std::int64_t first = n % pieces * sites_in_a_piece;
    const std::int64_t count = std::min(sites_in_a_piece, host.sites - first);
    const char* start = host.first[n / pieces] + first * host.site_stride;
    Digest digest(n);
    if (host.site_stride == host.site_bytes) {
      digest.add(start, count * host.site_bytes);
    } else {
      for (std::int64_t i = 0; i < count; ++i)
        digest.add(start + i * host.site_stride, host.site_bytes);
    }
    sum += digest.value();
  }
};

/// For a GPU, whose neighbouring threads read neighbouring words over the bus.
struct DigestWords {
  struct alignas(16) Word {
    std::uint64_t low, high;
  };

  const Word* words;

  KOKKOS_FUNCTION void operator()(std::int64_t i, std::uint64_t& sum) const {
    const Word word = words[i];
    sum += mix(word.low ^ mix(i ^ root3, root5), word.high ^ mix(i ^ root2, root3));
  }
};

}  // namespace

std::uint64_t fingerprint(const Kokkos::DefaultExecutionSpace& exec, Context& context,
                          const HostBytes& bytes) {
  using Word = DigestWords::Word;
  const bool in_words = bytes.arrays == 1 && bytes.site_stride == bytes.site_bytes &&
                        bytes.total() % sizeof(Word) == 0 &&
                        reinterpret_cast<std::uintptr_t>(bytes.first[0]) % sizeof(Word) == 0;
  const char* name = "quarkos::fingerprint";
  const Work work{0, static_cast<double>(bytes.total())};
  std::uint64_t sum = 0;
  if (!is_host<Kokkos::DefaultExecutionSpace> && bytes.pinned && in_words) {
    launch(exec, context, name, work, static_cast<std::int64_t>(bytes.total() / sizeof(Word)),
           DigestWords{reinterpret_cast<const Word*>(bytes.first[0])}, sum);
  } else {
    const std::int64_t pieces = divide_up(bytes.sites, sites_in_a_piece);
    launch(Kokkos::DefaultHostExecutionSpace(), context, name, work, bytes.arrays * pieces,
           DigestPieces{bytes, pieces}, sum);
  }
  return sum;
}

}  // namespace quarkos::detail
