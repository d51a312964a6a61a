#pragma once

/// \file
/// Headers to Payloads and back. Parsers need neither MPI nor a real file, allocate a bounded
/// amount whatever the bytes claim, and either throw an Error or return a payload inside the file.

#include <functional>
#include <istream>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "io/payload.hpp"

namespace quarkos::detail {

/// The bytes around a payload. The size of `before` does not depend on the checksum, so the payload
/// can be written first.
struct Frame {
  std::string before;
  std::string after = {};
};

/// All that a parser learns of a file.
struct Header {
  Payload payload;
  GaugeMetadata metadata = {};
  int gauge_fields = 1;
  std::vector<std::string> other_contents = {};

  /// Adds a phrase to `other_contents`, which has each once and only the first few.
  void note_other(const std::string& phrase);
};

/// Tells the format by content. `extents` serve a file that states none.
Header parse_gauge_header(std::istream& file, const std::optional<Extents>& extents = {});

/// Whether the file starts as one of a gauge format other than .npy does.
bool has_gauge_signature(std::istream& file);

/// The description of a file to write, but for its extents, offset, checksum and observables.
Payload payload_to_write(FileFormat format, FilePrecision of_field, const WriteOptions& options);

Frame frame_for(const Payload& payload, const WriteOptions& options);
using Framing = std::function<decltype(frame_for)>;

/// What a file of this format gives back of `metadata`.
GaugeMetadata metadata_kept_by(FileFormat format, const GaugeMetadata& metadata);

// One file for each format. `start` is a file's first bytes: `signature_bytes`, or all it has.

inline constexpr int signature_bytes = 64;

bool is_milc(std::string_view start);
Header parse_milc(std::istream& file);
Frame milc_frame(const Payload& payload, const GaugeMetadata& metadata);

bool is_nersc(std::string_view start);
Header parse_nersc(std::istream& file);
Frame nersc_frame(const Payload& payload, const GaugeMetadata& metadata);

/// ILDG and SciDAC.
bool is_lime(std::string_view start);
Header parse_lime(std::istream& file, const std::optional<Extents>& extents);
Frame lime_frame(const Payload& payload, const GaugeMetadata& metadata);

bool is_openqcd(std::string_view start);
Header parse_openqcd(std::istream& file);
Frame openqcd_frame(const Payload& payload);

bool is_npy(std::string_view start);
/// Asked for `vectors`, it also takes one `vector`.
Payload parse_npy(std::istream& file, Content wanted);
/// The same, whatever follows the header.
Payload parse_npy_start(std::istream& file, Content wanted);
Frame npy_frame(const Payload& payload);

}  // namespace quarkos::detail
