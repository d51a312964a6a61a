// MILC v5: 32-bit words for the version and the four extents, a 64-byte date, then words for the
// site order and the two checksums.

#include "io/formats.hpp"
#include "io/header_text.hpp"

namespace quarkos::detail {
namespace {

constexpr std::uint32_t version_5 = 20103;
constexpr std::uint32_t versions_1_to_4 = 59354;
constexpr std::uint32_t version_of_1996 = 53546;
constexpr int date_offset = 20;
constexpr int date_bytes = 64;
constexpr int site_order_offset = date_offset + date_bytes;
constexpr int milc_header_bytes = site_order_offset + 12;

/// The byte order in which the file starts with `version`.
std::optional<std::endian> order_of(std::string_view start, std::uint32_t version) {
  for (const std::endian order : {std::endian::little, std::endian::big}) {
    if (start.starts_with(encode_unsigned(version, 4, order))) return order;
  }
  return std::nullopt;
}

}  // namespace

bool is_milc(std::string_view start) {
  return order_of(start, version_5) || order_of(start, versions_1_to_4) ||
         order_of(start, version_of_1996);
}

Header parse_milc(std::istream& file) {
  const std::string version = read_header_bytes(file, 0, 4);
  const auto order = order_of(version, version_5);
  require(order.has_value(), "this is an old MILC format (",
          order_of(version, version_of_1996) ? "of 1996" : "versions 1 to 4",
          "), and only version 5 is read; convert it with MILC");

  const std::string header = read_header_bytes(file, 0, milc_header_bytes);
  const auto word = [&](int offset) {
    return static_cast<std::uint32_t>(decode_unsigned(header.substr(offset, 4), *order));
  };
  require(word(site_order_offset) == 0,
          "this MILC file lists its sites in an order of its own, as checkpoints do; have MILC "
          "write it again with save_serial or save_parallel");
  Payload payload{.format = FileFormat::milc,
                  .extents = {word(4), word(8), word(12), word(16)},
                  .byte_order = *order,
                  .offset = milc_header_bytes,
                  .checksum_kind = ChecksumKind::milc,
                  .checksum = {word(site_order_offset + 4), word(site_order_offset + 8)}};
  check_fills_file(payload, size_of(file));
  // Chroma leaves both sums at zero.
  if (payload.checksum == Checksum{}) payload.checksum_kind = ChecksumKind::none;
  const std::string date = header.substr(date_offset, date_bytes);
  return {payload, {.date = std::string(trimmed(date.substr(0, date.find('\0'))))}};
}

Frame milc_frame(const Payload& payload, const GaugeMetadata& metadata) {
  const auto word = [&](std::uint64_t value) {
    return encode_unsigned(value, 4, payload.byte_order);
  };
  std::string header = word(version_5);
  for (const std::int64_t extent : payload.extents) header += word(extent);
  header += metadata.date.substr(0, date_bytes - 1);  // MILC needs a NUL after it
  header.resize(site_order_offset);
  return {header + word(0) + word(payload.checksum[0]) + word(payload.checksum[1])};
}

}  // namespace quarkos::detail
