#include "io/formats.hpp"

#include <algorithm>

#include <quarkos/core/error.hpp>

#include "io/header_text.hpp"

namespace quarkos {

const char* to_string(FileFormat format) {
  constexpr std::array names{"milc", "nersc", "ildg", "scidac", "npy"};
  const auto index = static_cast<std::size_t>(format);
  detail::require(index < names.size(), "FileFormat: there is no format ", static_cast<int>(format),
                  "; use one of the enumerators");
  return names[index];
}

namespace detail {

Payload parse_gauge_header(std::istream& file) {
  const std::string start =
      read_header_bytes(file, 0, std::min<std::int64_t>(signature_bytes, size_of(file)));
  require(!start.empty(), "the file is empty");
  if (is_milc(start)) return parse_milc(file);
  if (is_nersc(start)) return parse_nersc(file);
  if (is_lime(start)) return parse_lime(file);
  if (is_npy(start)) return parse_npy(file, Content::matrices);
  fail("unknown format: the file starts with ", excerpt(start.substr(0, 16)),
       "; give a MILC v5, NERSC, ILDG, SciDAC or .npy file, not compressed");
}

Payload payload_to_write(FileFormat format, FilePrecision of_field, const WriteOptions& options) {
  require(options.logical_name.empty() || format == FileFormat::ildg, "the ", to_string(format),
          " format has no place for a logical name; write ILDG, or leave it empty");
  Payload payload{.format = format, .precision = options.precision.value_or(of_field)};
  switch (format) {
    case FileFormat::milc:
      require(options.precision != FilePrecision::float64,
              "the MILC v5 format holds single precision only; ask for single, or for double in "
              "the NERSC, ILDG or SciDAC format");
      payload.precision = FilePrecision::float32;
      payload.byte_order = std::endian::little;
      payload.checksum_kind = ChecksumKind::milc;
      break;
    case FileFormat::nersc:
      payload.checksum_kind = ChecksumKind::nersc;
      break;
    case FileFormat::ildg:
    case FileFormat::scidac:
      payload.checksum_kind = ChecksumKind::scidac;
      break;
    case FileFormat::npy:
      payload.byte_order = std::endian::little;
      break;
  }
  return payload;
}

Frame frame_for(const Payload& payload, const WriteOptions& options) {
  if (payload.format == FileFormat::milc) return milc_frame(payload);
  if (payload.format == FileFormat::nersc) return nersc_frame(payload);
  if (payload.format == FileFormat::npy) return npy_frame(payload);
  return lime_frame(payload, options.logical_name.empty() ? "lfn://unnamed" : options.logical_name);
}

}  // namespace detail
}  // namespace quarkos
