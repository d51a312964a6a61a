#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <memory>

#include <quarkos/field/copy.hpp>
#include <quarkos/field/host_array.hpp>

namespace quarkos {
namespace detail {

/// The bytes of a host array: each site has `site_bytes` in each of the arrays.
struct HostBytes {
  char* first[4];
  int arrays;
  std::int64_t sites;
  std::size_t site_bytes;
  std::size_t site_stride;
  /// Page-locked and without gaps: a GPU's copy engine can take it as it is.
  bool direct;

  std::size_t array_bytes() const { return sites * site_bytes; }
  std::size_t total() const { return arrays * array_bytes(); }
};

template <class Kind, class Real>
HostBytes bytes_of(const HostArray<Kind, Real>& array) {
  const auto storage = array.accessor().storage;
  HostBytes bytes{{},
                  array.arrays(),
                  array.sites(),
                  array.reals_per_site() * sizeof(Real),
                  storage.site_stride * sizeof(Real),
                  array.pinned() && !array.has_gaps()};
  for (int i = 0; i < bytes.arrays; ++i) bytes.first[i] = reinterpret_cast<char*>(storage.first[i]);
  return bytes;
}

/// Copies `count` sites between two strides, on host threads.
void copy_strided(Context& context, char* to, std::size_t to_stride, const char* from,
                  std::size_t from_stride, std::size_t site_bytes, std::int64_t count);

/// Moves a host array's bytes to and from a gapless image of it in `Exec`'s memory.
template <class Exec>
class Staging {
  using Memory = typename Exec::memory_space;

 public:
  explicit Staging(const Exec& exec) : m_exec(exec) {}

  /// Makes room for an image. The last store's bytes reach their array first.
  char* reserve(const HostBytes& host) {
    if (m_pending.context || m_image.size() < host.total() || (!host.direct && m_pinned_busy))
      wait();
    grow(m_image, "quarkos::transfer::image", host.total());
    if (!host.direct) grow(m_pinned, "quarkos::transfer::pinned", host.total());
    return m_image.data();
  }

  void upload(Context& context, const HostBytes& host) {
    // In pieces, so that host threads fill the next while the last is on the bus.
    const std::int64_t piece = host.direct ? host.sites : piece_bytes / host.site_bytes;
    for (int i = 0; i < host.arrays; ++i) {
      for (std::int64_t site = 0; site < host.sites; site += piece) {
        const std::int64_t count = std::min(piece, host.sites - site);
        const std::size_t offset = i * host.array_bytes() + site * host.site_bytes;
        const char* source = host.first[i] + site * host.site_stride;
        if (!host.direct) {
          copy_strided(context, m_pinned.data() + offset, host.site_bytes, source, host.site_stride,
                       host.site_bytes, count);
          source = m_pinned.data() + offset;
          m_pinned_busy = true;
        }
        copy_bytes<Memory, PinnedSpace>(m_exec, m_image.data() + offset, source,
                                        count * host.site_bytes);
      }
    }
  }

  void download(const std::shared_ptr<Context>& context, const HostBytes& host) {
    for (int i = 0; i < host.arrays; ++i) {
      const std::size_t offset = i * host.array_bytes();
      copy_bytes<PinnedSpace, Memory>(m_exec,
                                      host.direct ? host.first[i] : m_pinned.data() + offset,
                                      m_image.data() + offset, host.array_bytes());
    }
    if (!host.direct) m_pending = {host, context};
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

}  // namespace detail

/// Loads host arrays into fields and stores fields into host arrays, converting on the way.
///
/// Calls queue work on the instance. Leave an array alone until wait() returns, or until the
/// transfer is destroyed. On a GPU the transfer keeps a device buffer as large as the largest
/// array so far, and a pinned one too unless the arrays are pinned and have no gaps.
template <class Space = Kokkos::DefaultExecutionSpace>
class Transfer {
  using Exec = ExecutionSpace<Space>;

 public:
  explicit Transfer(const Exec& exec) : m_exec(exec), m_staging(exec) {}
  Transfer(const Transfer&) = delete;
  Transfer& operator=(const Transfer&) = delete;
  ~Transfer() { wait(); }

  /// A load into compressed links is collective and waits: it refuses links that they cannot
  /// hold, and then leaves them as they were.
  template <class Kind, class Format, class Real>
  void load(const Field<Kind, Format, Space>& field, const HostArray<Kind, Real>& array,
            Region region = Region::interior) {
    const auto sweep = detail::copy_sweep("Transfer::load", field, array, region);
    const auto read = image_of(array, true);
    detail::copy_sites("Transfer::load", m_exec, sweep, field, field.accessor(), array, read);
  }

  /// Sites of the array that the field or the region does not cover keep their values.
  template <class Kind, class Real, class Format>
  void store(const HostArray<Kind, Real>& array, const Field<Kind, Format, Space>& field,
             Region region = Region::interior) {
    static_assert(!std::is_const_v<Real>, "quarkos: an array of const elements cannot be written");
    const auto sweep = detail::copy_sweep("Transfer::store", array, field, region);
    const bool partial = sweep.parity != array.parity() || sweep.tasks < array.components() ||
                         (region == Region::interior && array.border() != Coords{});
    const auto write = image_of(array, partial);
    detail::copy_sites("Transfer::store", m_exec, sweep, array, write, field, field.accessor());
    if constexpr (staged) m_staging.download(array.lattice().context(), detail::bytes_of(array));
  }

  /// Completes all loads and stores.
  void wait() { m_staging.wait(); }

 private:
  /// Folded fields are the host's. Any other goes the GPU's way, so that a host can test that.
  static constexpr bool staged = !detail::LayoutOf<Space>::type::folded;

  /// An accessor for the array that kernels on the instance can use.
  template <class Kind, class Real>
  auto image_of(const HostArray<Kind, Real>& array, [[maybe_unused]] bool with_values) {
    auto accessor = array.accessor();
    if constexpr (staged) {
      const auto host = detail::bytes_of(array);
      auto* image = reinterpret_cast<std::remove_const_t<Real>*>(m_staging.reserve(host));
      if (with_values) m_staging.upload(*array.lattice().context(), host);
      const std::int64_t step = array.arrays() == 1 ? Kind::reals : array.sites() * Kind::reals;
      for (int mu = 0; mu < (Kind::directed ? 4 : 1); ++mu)
        accessor.storage.first[mu] = image + mu * step;
      accessor.storage.site_stride = array.reals_per_site();
      accessor.storage.component_stride = array.sites() / array.components() * Kind::reals;
    }
    return accessor;
  }

  Exec m_exec;
  detail::Staging<Exec> m_staging;
};

template <class Exec>
Transfer(const Exec&) -> Transfer<Exec>;

}  // namespace quarkos
