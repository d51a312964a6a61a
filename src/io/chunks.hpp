#pragma once

/// \file
/// The one way between a payload in a file and a rank's sites: a chunk at a time, through one
/// buffer.

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <span>

#include <quarkos/core/divisor.hpp>
#include <quarkos/lattice/lattice.hpp>

#include "io/payload.hpp"

namespace quarkos::detail {

/// The sites of `box` on every `time_step`-th of its time slices, with x fastest. Those are the
/// slices that share a host field's SIMD packs, so each pack is visited once.
struct Chunk {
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
  std::function<void(std::int64_t array, const Chunk& chunk, std::span<std::byte> numbers)> copy;
};

/// Collective. Refuses a wrong checksum, and numbers that are not finite.
void read_payload(const std::filesystem::path& path, const Payload& payload,
                  const ChunkedFields& fields, std::size_t chunk_bytes);

/// Collective. Refuses numbers that are not finite.
Checksum write_payload(const std::filesystem::path& path, const Payload& payload,
                       const ChunkedFields& fields, std::size_t chunk_bytes);

}  // namespace quarkos::detail
