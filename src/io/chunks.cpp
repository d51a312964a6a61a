#include "io/chunks.hpp"

#include <fcntl.h>

#include <algorithm>
#include <cfloat>
#include <cmath>
#include <vector>

#include <quarkos/runtime/detail/memory.hpp>

#include "io/checksum.hpp"
#include "io/header_text.hpp"
#include "io/numbers.hpp"
#include "runtime/open_file.hpp"

namespace quarkos::detail {
namespace {

using Bytes = std::span<std::byte>;

/// Cuts a rank's share of a payload into chunks, and those into runs that are contiguous in the
/// file.
class Share {
 public:
  Share(const Payload& payload, const ChunkedFields& fields, std::size_t chunk_bytes)
      : m_payload(payload),
        m_geometry{reordered(fields.lattice.extents(), payload),
                   reordered(fields.lattice.local_extents(), payload),
                   reordered(fields.lattice.geometry().origin, payload)},
        m_time_step(fields.time_step) {
    require(1 <= chunk_bytes && chunk_bytes <= max_chunk_bytes, "chunk_bytes is ", chunk_bytes,
            " but must be from 1 to ", max_chunk_bytes);
    const Coords& local = m_geometry.local_extents;
    m_extents[3] = FileChunk{m_geometry.local_box(), m_time_step}.packed().upper[3];
    auto room = static_cast<int>(chunk_bytes / payload.site_bytes() / m_extents[3]);
    for (int axis = 0; axis < 3; ++axis) {
      m_extents[axis] = std::clamp(room, 1, local[axis]);
      room /= local[axis];
    }
    m_buffer = allocate<std::byte, PinnedSpace>("quarkos::io::chunk",
                                                m_extents.product() * payload.site_bytes());
  }

  /// Calls `visit(array, chunk, bytes)`.
  template <class Visit>
  void for_each_chunk(const Visit& visit) const {
    const Coords& local = m_geometry.local_extents;
    Box places{{}, {1, 1, 1, std::min(m_time_step, local[3])}};
    for (int axis = 0; axis < 3; ++axis) places.upper[axis] += (local[axis] - 1) / m_extents[axis];
    for (std::int64_t n = 0; n < m_payload.arrays * places.volume(); ++n) {
      FileChunk chunk{{places.site(n % places.volume()), local}, m_time_step};
      for (int axis = 0; axis < 3; ++axis) {
        chunk.box.lower[axis] *= m_extents[axis];
        chunk.box.upper[axis] = std::min(chunk.box.lower[axis] + m_extents[axis], local[axis]);
      }
      visit(n / places.volume(), chunk,
            Bytes(m_buffer.data(), chunk.packed().volume() * m_payload.site_bytes()));
    }
  }

  /// Calls `visit(first site in the payload, bytes)`.
  template <class Visit>
  void for_each_run(std::int64_t array, const FileChunk& chunk, Bytes bytes,
                    const Visit& visit) const {
    const Box packed = chunk.packed();
    std::int64_t run = packed.upper[0];
    for (int axis = 1; axis < 3 && packed.upper[axis - 1] == m_geometry.extents[axis - 1]; ++axis) {
      run *= packed.upper[axis];
    }
    for (std::int64_t site = 0; site < packed.volume(); site += run) {
      Coords x = packed.site(site);
      x[3] *= chunk.time_step;
      visit(array * m_payload.sites() + m_geometry.global_index(chunk.box.lower + x),
            bytes.subspan(site * m_payload.site_bytes(), run * m_payload.site_bytes()));
    }
  }

  /// The same for the parts of a run, each small enough to stay in cache over several passes.
  template <class Visit>
  void for_each_part(std::int64_t first_site, Bytes run, const Visit& visit) const {
    constexpr std::size_t part_sites = 64;
    const std::size_t part_bytes = part_sites * m_payload.site_bytes();
    for (std::size_t at = 0; at < run.size(); at += part_bytes, first_site += part_sites) {
      visit(first_site, run.subspan(at, std::min(part_bytes, run.size() - at)));
    }
  }

  std::int64_t offset_of(std::int64_t site) const {
    return m_payload.offset + site * m_payload.site_bytes();
  }

 private:
  Payload m_payload;
  Geometry m_geometry;  // in the file's axes
  int m_time_step;
  Coords m_extents{};  // of the largest chunk, packed
  Buffer<std::byte, PinnedSpace> m_buffer;
};

std::string checksum_text(const Checksum& sums, ChecksumKind kind) {
  return kind == ChecksumKind::nersc ? hex(sums[0]) : hex(sums[0]) + ' ' + hex(sums[1]);
}

/// The largest magnitude in each of a payload's arrays.
class Magnitudes {
 public:
  explicit Magnitudes(const Payload& payload)
      : m_precision(payload.precision), m_largest(payload.arrays) {}

  void add(std::int64_t array, Bytes numbers) {
    m_largest[array] = std::max(m_largest[array], largest_magnitude(numbers, m_precision));
  }

  /// Collective. If the largest is a normal number, what the others lose is below its rounding.
  void require_held_by(FilePrecision precision, const Communicator& ranks, const char* holder) {
    MPI_Allreduce(MPI_IN_PLACE, m_largest.data(), static_cast<int>(m_largest.size()), MPI_DOUBLE,
                  MPI_MAX, ranks.handle());
    for (std::size_t array = 0; array < m_largest.size(); ++array) {
      const double largest = m_largest[array];
      require(std::isfinite(largest), "the ", holder, " holds NaN or infinity; it is corrupt");
      if (precision == FilePrecision::float64 || largest == 0) continue;
      require(FLT_MIN <= largest && largest <= FLT_MAX, "the largest number in the ", holder,
              m_largest.size() > 1 ? concatenate("'s array ", array) : "", " is ", largest,
              ", too ", largest > 1 ? "large" : "small",
              " for single precision; use double, or scale the values");
    }
  }

 private:
  FilePrecision m_precision;
  std::vector<double> m_largest;
};

}  // namespace

void read_payload(const std::filesystem::path& path, const Payload& payload,
                  const ChunkedFields& fields, std::size_t chunk_bytes) {
  const Communicator& ranks = communicator_of(fields.lattice);
  RunningChecksum checksum(payload);
  Magnitudes magnitudes(payload);
  ranks.collectively([&] {
    const Share share(payload, fields, chunk_bytes);
    const OpenFile file(path, O_RDONLY);
    share.for_each_chunk([&](std::int64_t array, const FileChunk& chunk, Bytes bytes) {
      const auto decode = [&](std::int64_t first_site, Bytes sites) {
        checksum.add_stored(sites, first_site);
        swap_if_foreign(sites, payload);
        checksum.add_native(sites, first_site);
        magnitudes.add(array, sites);
      };
      share.for_each_run(array, chunk, bytes, [&](std::int64_t first_site, Bytes run) {
        file.read(share.offset_of(first_site), run);
        share.for_each_part(first_site, run, decode);
      });
      fields.copy(array, chunk, bytes);
    });
  });

  const Checksum found = checksum.total(ranks.handle());
  if (found != payload.checksum &&
      !checksum.matches_with_signed_words(payload.checksum, ranks.handle())) {
    throw ChecksumMismatch(concatenate(
        "the checksum of the data is ", checksum_text(found, payload.checksum_kind),
        ", but the file states ", checksum_text(payload.checksum, payload.checksum_kind),
        "; it is corrupt, unless its writer computed no checksum"));
  }
  magnitudes.require_held_by(fields.precision, ranks, "file");
}

void require_range_of_single(const Payload& in_double, const ChunkedFields& fields,
                             std::size_t chunk_bytes) {
  const Communicator& ranks = communicator_of(fields.lattice);
  Magnitudes magnitudes(in_double);
  ranks.collectively([&] {
    const Share share(in_double, fields, chunk_bytes);
    share.for_each_chunk([&](std::int64_t array, const FileChunk& chunk, Bytes bytes) {
      fields.copy(array, chunk, bytes);
      magnitudes.add(array, bytes);
    });
  });
  magnitudes.require_held_by(FilePrecision::float32, ranks, "field");
}

Checksum write_payload(const std::filesystem::path& path, const Payload& payload,
                       const ChunkedFields& fields, std::size_t chunk_bytes) {
  const Communicator& ranks = communicator_of(fields.lattice);
  RunningChecksum checksum(payload);
  Magnitudes magnitudes(payload);
  ranks.collectively([&] {
    const Share share(payload, fields, chunk_bytes);
    OpenFile file(path, O_WRONLY);
    share.for_each_chunk([&](std::int64_t array, const FileChunk& chunk, Bytes bytes) {
      const auto encode = [&](std::int64_t first_site, Bytes sites) {
        magnitudes.add(array, sites);
        checksum.add_native(sites, first_site);
        swap_if_foreign(sites, payload);
        checksum.add_stored(sites, first_site);
      };
      fields.copy(array, chunk, bytes);
      share.for_each_run(array, chunk, bytes, [&](std::int64_t first_site, Bytes run) {
        share.for_each_part(first_site, run, encode);
        file.write(share.offset_of(first_site), run);
      });
    });
    file.flush_and_close();
  });
  magnitudes.require_held_by(payload.precision, ranks, "field");
  return checksum.total(ranks.handle());
}

}  // namespace quarkos::detail
