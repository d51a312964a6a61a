#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>

#include <quarkos/field/host_array.hpp>

namespace quarkos::detail {

/// The bytes of a host array: each site has `site_bytes` in each of the arrays.
struct HostBytes {
  char* first[4];
  int arrays;
  std::int64_t sites;
  std::size_t site_bytes;
  std::size_t site_stride;
  bool pinned;

  std::size_t array_bytes() const { return sites * site_bytes; }
  std::size_t total() const { return arrays * array_bytes(); }
};

template <class Kind, class Real>
inline HostBytes bytes_of(const HostArray<Kind, Real>& array) {
  const auto storage = array.raw_accessor().storage;
  HostBytes bytes{{},
                  array.arrays(),
                  array.sites(),
                  array.reals_per_site() * sizeof(Real),
                  storage.site_stride * sizeof(Real),
                  array.pinned()};
  for (int i = 0; i < bytes.arrays; ++i) bytes.first[i] = reinterpret_cast<char*>(storage.first[i]);
  return bytes;
}

/// Copies `count` sites between two strides, on host threads.
void copy_strided(Context& context, char* to, std::size_t to_stride, const char* from,
                  std::size_t from_stride, std::size_t site_bytes, std::int64_t count);

/// The same for a GPU, which reaches pinned memory over the bus, a word for each thread.
struct CopyWords {
  using Word = std::uint32_t;

  char* to;
  std::size_t to_stride;
  const char* from;
  std::size_t from_stride;
  std::int64_t words_in_a_site;

  KOKKOS_FUNCTION void operator()(std::int64_t i) const {
    const std::int64_t site = i / words_in_a_site;
    const std::int64_t word = i - site * words_in_a_site;
    reinterpret_cast<Word*>(to + site * to_stride)[word] =
        reinterpret_cast<const Word*>(from + site * from_stride)[word];
  }
};

/// Moves a host array's bytes to and from a gapless image of it in `Exec`'s memory.
template <class Exec>
class Staging {
  using Memory = typename Exec::memory_space;

 public:
  explicit Staging(const Exec& exec) : m_exec(exec) {}

  /// Makes room for an image. The last store's bytes reach their array first.
  char* reserve(const HostBytes& host) {
    if (m_pending.context || m_image.size() < host.total() || (!host.pinned && m_pinned_busy))
      wait();
    grow(m_image, "quarkos::transfer::image", host.total());
    if (!host.pinned) grow(m_pinned, "quarkos::transfer::pinned", host.total());
    return m_image.data();
  }

  void upload(Context& context, const HostBytes& host) {
    // In pieces, so that host threads fill the next while the last is on the bus.
    const std::int64_t piece = host.pinned ? host.sites : piece_bytes / host.site_bytes;
    for (int i = 0; i < host.arrays; ++i) {
      for (std::int64_t site = 0; site < host.sites; site += piece) {
        const std::int64_t count = std::min(piece, host.sites - site);
        const std::size_t offset = i * host.array_bytes() + site * host.site_bytes;
        const char* source = host.first[i] + site * host.site_stride;
        if (!host.pinned) {
          copy_strided(context, m_pinned.data() + offset, host.site_bytes, source, host.site_stride,
                       host.site_bytes, count);
          source = m_pinned.data() + offset;
          m_pinned_busy = true;
        }
        cross_bus<Memory, PinnedSpace>(context, m_image.data() + offset, host.site_bytes, source,
                                       pinned_stride(host), host.site_bytes, count);
      }
    }
  }

  void download(const std::shared_ptr<Context>& context, const HostBytes& host) {
    for (int i = 0; i < host.arrays; ++i) {
      const std::size_t offset = i * host.array_bytes();
      cross_bus<PinnedSpace, Memory>(
          *context, host.pinned ? host.first[i] : m_pinned.data() + offset, pinned_stride(host),
          m_image.data() + offset, host.site_bytes, host.site_bytes, host.sites);
    }
    if (!host.pinned) m_pending = {host, context};
  }

  void wait() {
    fence(m_exec, "quarkos::transfer::wait");
    m_pinned_busy = false;
    if (!m_pending.context) return;
    const HostBytes& host = m_pending.host;
    for (int i = 0; i < host.arrays; ++i) {
      copy_strided(*m_pending.context, host.first[i], host.site_stride,
                   m_pinned.data() + i * host.array_bytes(), host.site_bytes, host.site_bytes,
                   host.sites);
    }
    m_pending = {};
  }

 private:
  static constexpr std::size_t piece_bytes = std::size_t{16} << 20;

  /// A store whose bytes are still in the pinned buffer. There is none if `context` is null.
  struct Pending {
    HostBytes host;
    std::shared_ptr<Context> context;
  };

  static std::size_t pinned_stride(const HostBytes& host) {
    return host.pinned ? host.site_stride : host.site_bytes;
  }

  template <class To, class From>
  void cross_bus(Context& context, char* to, std::size_t to_stride, const char* from,
                 std::size_t from_stride, std::size_t site_bytes, std::int64_t count) const {
    if (to_stride == from_stride) return copy_bytes<To, From>(m_exec, to, from, count * site_bytes);
    const auto words = static_cast<std::int64_t>(site_bytes / sizeof(CopyWords::Word));
    launch(m_exec, context, "quarkos::transfer::gaps", {0, static_cast<double>(count * site_bytes)},
           count * words, CopyWords{to, to_stride, from, from_stride, words});
  }

  template <class Space>
  static void grow(Buffer<char, Space>& buffer, const char* label, std::size_t bytes) {
    if (buffer.size() >= bytes) return;
    buffer = {};
    buffer = allocate<char, Space>(label, bytes);
  }

  Exec m_exec;
  Buffer<char, Memory> m_image;
  Buffer<char, PinnedSpace> m_pinned;
  bool m_pinned_busy = false;
  Pending m_pending{};
};

}  // namespace quarkos::detail
