#pragma once

/// \file
/// Headers to Payloads and back. Parsers need neither MPI nor a real file, allocate a bounded
/// amount whatever the bytes claim, and either throw an Error or return a payload inside the file.

#include <istream>
#include <string>

#include "io/payload.hpp"

namespace quarkos::detail {

/// The bytes around a payload. The size of `before` does not depend on the checksum, so the payload
/// can be written first.
struct Frame {
  std::string before;
  std::string after = {};
};

/// Tells the format by content.
Payload parse_gauge_header(std::istream& file);

/// The description of a file to write, but for its extents, offset, checksum and observables.
Payload payload_to_write(FileFormat format, FilePrecision of_field, const WriteOptions& options);

Frame frame_for(const Payload& payload, const WriteOptions& options);

// One file for each format. `start` is a file's first bytes: `signature_bytes`, or all it has.

inline constexpr int signature_bytes = 64;

bool is_milc(std::string_view start);
Payload parse_milc(std::istream& file);
Frame milc_frame(const Payload& payload);

bool is_nersc(std::string_view start);
Payload parse_nersc(std::istream& file);
Frame nersc_frame(const Payload& payload);

/// ILDG and SciDAC.
bool is_lime(std::string_view start);
Payload parse_lime(std::istream& file);
Frame lime_frame(const Payload& payload, const std::string& logical_name);

bool is_npy(std::string_view start);
/// Asked for `vectors`, it also takes one `vector`.
Payload parse_npy(std::istream& file, Content wanted);
Frame npy_frame(const Payload& payload);

}  // namespace quarkos::detail
