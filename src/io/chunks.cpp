#include "io/chunks.hpp"

#include <fcntl.h>

#include <algorithm>
#include <cfloat>
#include <cmath>
#include <vector>

#include <quarkos/runtime/detail/memory.hpp>

#include "io/checksum.hpp"
#include "io/numbers.hpp"
#include "runtime/open_file.hpp"

namespace quarkos::detail {
namespace {

using Bytes = std::span<std::byte>;

enum class Way { from_file, to_file, nowhere };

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
  void for_each_run(Way way, std::int64_t array, const FileChunk& chunk, Bytes bytes,
                    const Visit& visit) const {
    const Box packed = chunk.packed();
    std::int64_t run = packed.upper[0];
    for (int axis = 1; axis < 3 && packed.upper[axis - 1] == m_geometry.extents[axis - 1]; ++axis) {
      run *= packed.upper[axis];
    }
    for (std::int64_t site = 0; site < packed.volume(); site += run) {
      Coords x = packed.site(site);
      x[3] *= chunk.time_step;
      const std::int64_t first = m_geometry.global_index(chunk.box.lower + x);
      const Bytes all = bytes.subspan(site * m_payload.site_bytes(), run * m_payload.site_bytes());
      if (m_payload.parity) {
        visit_one_parity(way, array, first, all, visit);
      } else {
        visit(array * m_payload.sites() + first, all);
      }
    }
  }

 private:
  /// Moves the run's sites of the payload's parity together for the visit.
  template <class Visit>
  void visit_one_parity(Way way, std::int64_t array, std::int64_t first, Bytes run,
                        const Visit& visit) const {
    const std::size_t size = m_payload.site_bytes();
    std::vector<std::int64_t> held;
    for (std::int64_t i = 0; i * size < run.size(); ++i) {
      const Coords x = Box{{}, m_geometry.extents}.site(first + i);
      if ((x[0] + x[1] + x[2] + x[3]) % 2 == m_payload.parity) held.push_back(i);
    }
    if (held.empty()) return;
    for (std::size_t k = 0; way != Way::from_file && k < held.size(); ++k)
      std::memmove(&run[k * size], &run[held[k] * size], size);
    visit(array * m_payload.sites() + (first + held[0]) / 2, run.first(held.size() * size));
    for (std::size_t k = held.size(); way == Way::from_file && k-- > 0;)
      std::memmove(&run[held[k] * size], &run[k * size], size);
  }

  Payload m_payload;
  Geometry m_geometry;  // in the file's axes
  int m_time_step;
  Coords m_extents{};  // of the largest chunk, packed
  Buffer<std::byte, PinnedSpace> m_buffer;
};

/// What all ranks have moved.
struct Seen {
  RunningChecksum checksum;
  std::vector<double> largest;  ///< the magnitude in each array

  /// If the largest is a normal number, what the others lose is below its rounding.
  void require_held_by(FilePrecision precision, const char* holder) const {
    for (std::size_t array = 0; array < largest.size(); ++array) {
      const double size = largest[array];
      require(std::isfinite(size), "the ", holder, " holds NaN or infinity; it is corrupt");
      if (precision == FilePrecision::float64 || size == 0) continue;
      require(FLT_MIN <= size && size <= FLT_MAX, "the largest number in the ", holder,
              largest.size() > 1 ? concatenate("'s array ", array) : "", " is ", size, ", too ",
              size > 1 ? "large" : "small",
              " for single precision; use double, or scale the values");
    }
  }

  /// Takes a run to this machine's byte order or to the file's, in parts that stay in cache over
  /// the passes.
  void translate(Way way, const Payload& payload, std::int64_t array, std::int64_t site,
                 Bytes run) {
    constexpr std::size_t part_sites = 64;
    const std::size_t part_bytes = part_sites * payload.site_bytes();
    for (std::size_t at = 0; at < run.size(); at += part_bytes, site += part_sites) {
      const Bytes part = run.subspan(at, std::min(part_bytes, run.size() - at));
      if (way == Way::from_file) {
        checksum.add_stored(part, site);
        swap_if_foreign(part, payload);
      }
      largest[array] = std::max(largest[array], largest_magnitude(part, payload.precision));
      if (way != Way::nowhere) checksum.add_native(part, site);
      if (way == Way::to_file) {
        swap_if_foreign(part, payload);
        checksum.add_stored(part, site);
      }
    }
  }
};

/// Collective.
Seen move_payload(Way way, const std::filesystem::path& path, const Payload& payload,
                  const ChunkedFields& fields, std::size_t chunk_bytes) {
  const Communicator& ranks = communicator_of(fields.lattice);
  Seen seen{RunningChecksum(payload), std::vector<double>(payload.arrays)};
  ranks.collectively([&] {
    const Share share(payload, fields, chunk_bytes);
    std::optional<OpenFile> file;
    if (way != Way::nowhere) file.emplace(path, way == Way::to_file ? O_WRONLY : O_RDONLY);
    share.for_each_chunk([&](std::int64_t array, const FileChunk& chunk, Bytes bytes) {
      if (way != Way::from_file) fields.copy(array, chunk, bytes);
      share.for_each_run(way, array, chunk, bytes, [&](std::int64_t first_site, Bytes run) {
        const std::int64_t offset = payload.offset + first_site * payload.site_bytes();
        if (way == Way::from_file) file->read(offset, run);
        seen.translate(way, payload, array, first_site, run);
        if (way == Way::to_file) file->write(offset, run);
      });
      if (way == Way::from_file) fields.copy(array, chunk, bytes);
    });
    if (way == Way::to_file) file->flush_and_close();
  });
  MPI_Allreduce(MPI_IN_PLACE, seen.largest.data(), static_cast<int>(payload.arrays), MPI_DOUBLE,
                MPI_MAX, ranks.handle());
  return seen;
}

}  // namespace

void read_payload(const std::filesystem::path& path, const Payload& payload,
                  const ChunkedFields& fields, std::size_t chunk_bytes) {
  const Seen seen = move_payload(Way::from_file, path, payload, fields, chunk_bytes);
  seen.checksum.verify(payload.checksum, communicator_of(fields.lattice).handle());
  seen.require_held_by(fields.precision, "file");
}

void require_range_of_single(const Payload& in_double, const ChunkedFields& fields,
                             std::size_t chunk_bytes) {
  move_payload(Way::nowhere, {}, in_double, fields, chunk_bytes)
      .require_held_by(FilePrecision::float32, "field");
}

Checksum write_payload(const std::filesystem::path& path, const Payload& payload,
                       const ChunkedFields& fields, std::size_t chunk_bytes) {
  const Seen seen = move_payload(Way::to_file, path, payload, fields, chunk_bytes);
  seen.require_held_by(payload.precision, "field");
  return seen.checksum.total(communicator_of(fields.lattice).handle());
}

}  // namespace quarkos::detail
