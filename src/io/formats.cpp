#include "io/formats.hpp"

#include <algorithm>
#include <sstream>

#include "io/header_text.hpp"

namespace quarkos {
namespace detail {
namespace {

/// How a format is written.
struct Format {
  const char* name;
  std::endian byte_order;
  ChecksumKind checksum_kind;
  std::optional<FilePrecision> only_precision = {};
};

const Format& facts_of(FileFormat format) {
  static constexpr std::array<Format, file_formats.size()> formats{
      {{"milc", std::endian::little, ChecksumKind::milc, FilePrecision::float32},
       {"nersc", std::endian::big, ChecksumKind::nersc},
       {"ildg", std::endian::big, ChecksumKind::scidac},
       {"scidac", std::endian::big, ChecksumKind::scidac},
       {"npy", std::endian::little, ChecksumKind::none},
       {"openqcd", std::endian::little, ChecksumKind::none, FilePrecision::float64}}};
  const auto index = static_cast<std::size_t>(format);
  require(index < formats.size(), "FileFormat: there is no format ", static_cast<int>(format),
          "; use one of the enumerators");
  return formats[index];
}

}  // namespace

void Header::note_other(const std::string& phrase) {
  constexpr std::size_t most_phrases = 16;
  if (other_contents.size() < most_phrases &&
      std::find(other_contents.begin(), other_contents.end(), phrase) == other_contents.end()) {
    other_contents.push_back(phrase);
  }
}

Header parse_gauge_header(std::istream& file, const std::optional<Extents>& extents) {
  const std::string start = read_start(file, signature_bytes);
  require(!start.empty(), "the file is empty");
  if (is_milc(start)) return parse_milc(file);
  if (is_nersc(start)) return parse_nersc(file);
  if (is_lime(start)) return parse_lime(file, extents);
  if (is_npy(start)) return {parse_npy(file, Content::matrices)};
  if (is_openqcd(start)) return parse_openqcd(file);
  fail("unknown format: the file starts with ", excerpt(start.substr(0, 16)),
       "; give a MILC v5, NERSC, ILDG, SciDAC, openQCD or .npy file, not compressed");
}

bool has_gauge_signature(std::istream& file) {
  const std::string start = read_start(file, signature_bytes);
  return is_milc(start) || is_nersc(start) || is_lime(start) || is_openqcd(start);
}

Payload payload_to_write(FileFormat format, FilePrecision of_field, const WriteOptions& options) {
  require(options.logical_name.empty() || format == FileFormat::ildg, "the ", to_string(format),
          " format has no record for a logical name; write ILDG, or give it in the metadata");
  require(format != FileFormat::milc || options.precision != FilePrecision::float64,
          "the MILC v5 format holds single precision only; ask for single, or for double in "
          "the NERSC, ILDG or SciDAC format");
  require(format != FileFormat::openqcd || options.precision != FilePrecision::float32,
          "the openQCD format holds double precision only; ask for double, or for single in "
          "another format");
  const Format& facts = facts_of(format);
  return {.format = format,
          .precision = facts.only_precision.value_or(options.precision.value_or(of_field)),
          .byte_order = facts.byte_order,
          .checksum_kind = facts.checksum_kind};
}

Frame frame_for(const Payload& payload, const WriteOptions& options) {
  GaugeMetadata metadata = options.metadata;
  if (!options.logical_name.empty()) metadata.logical_name = options.logical_name;
  if (payload.format == FileFormat::milc) return milc_frame(payload, metadata);
  if (payload.format == FileFormat::nersc) return nersc_frame(payload, metadata);
  if (payload.format == FileFormat::npy) return npy_frame(payload);
  if (payload.format == FileFormat::openqcd) return openqcd_frame(payload);
  return lime_frame(payload, metadata);
}

// Asking the writer and the parser leaves no table to keep in step with them.
GaugeMetadata metadata_kept_by(FileFormat format, const GaugeMetadata& metadata) {
  Payload payload = payload_to_write(format, FilePrecision::float32, {});
  payload.extents = {2, 2, 2, 2};
  payload.plaquette = payload.link_trace = 0;
  const Frame frame = frame_for(payload, {.metadata = metadata});
  std::istringstream file(frame.before + std::string(payload.bytes(), '\0') + frame.after);
  return parse_gauge_header(file).metadata;
}

}  // namespace detail

const char* to_string(FileFormat format) { return detail::facts_of(format).name; }

}  // namespace quarkos
