#pragma once

/// \file
/// The one way between a payload in a file and a rank's sites: a chunk at a time, through one
/// buffer.

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <span>

#include <quarkos/base/detail/divisor.hpp>
#include <quarkos/lattice/lattice.hpp>

#include "io/payload.hpp"

namespace quarkos::detail {

/// Takes the lattice's axes to the file's, of which the first runs fastest, or back. In openQCD's
/// files that is z.
inline Coords reordered(const Coords& x, const Payload& payload) {
  return payload.format == FileFormat::openqcd ? Coords{x[2], x[1], x[0], x[3]} : x;
}

/// The sites of `box`, in the file's axes, on every `time_step`-th of its time slices. Those are
/// the slices that share a host field's SIMD packs, so each pack is visited once.
struct FileChunk {
  Box box;
  int time_step;

  /// The same with the slices moved together.
  Box packed() const {
    Coords extents = box.extents();
    extents[3] = divide_up(extents[3], time_step);
    return {{}, extents};
  }
};

/// The fields at the other end from a payload: one for each of its arrays.
struct ChunkedFields {
  Lattice lattice;
  int time_step;
  FilePrecision precision;
  /// Moves a chunk of one array between its field and pinned memory, where it has the payload's
  /// precision and this machine's byte order. It does not communicate, and is done on return.
  std::function<void(std::int64_t array, const FileChunk& chunk, std::span<std::byte> numbers)>
      copy;
};

/// Collective. Refuses a wrong checksum, and an array that the fields' precision cannot hold.
void read_payload(const std::filesystem::path& path, const Payload& payload,
                  const ChunkedFields& fields, std::size_t chunk_bytes);

/// Collective. Refuses fields of which an array is beyond the range of single precision.
/// `in_double` describes the chunks that they give.
void require_range_of_single(const Payload& in_double, const ChunkedFields& fields,
                             std::size_t chunk_bytes);

/// Collective. Refuses an array that the payload's precision cannot hold, as far as its rounded
/// numbers show that.
Checksum write_payload(const std::filesystem::path& path, const Payload& payload,
                       const ChunkedFields& fields, std::size_t chunk_bytes);

}  // namespace quarkos::detail
