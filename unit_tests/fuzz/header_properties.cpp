#include "fuzz/header_properties.hpp"

#include <algorithm>
#include <sstream>
#include <tuple>

#include <quarkos/base/error.hpp>

namespace quarkos::test {
namespace {

using detail::Header;
using detail::Payload;
using detail::require;

void check_message(std::string_view message) {
  const auto is_printable = [](char c) { return ' ' <= c && c <= '~'; };
  require(std::all_of(message.begin(), message.end(), is_printable) && message.size() < 400,
          "the message is not one short, printable line: ", message);
}

void check_round_trip(const Header& header) {
  const Payload& found = header.payload;
  Payload copy = detail::payload_to_write(found.format, found.precision, {});
  copy.content = found.content;
  copy.extents = found.extents;
  copy.arrays = found.arrays;
  copy.has_leading_axis = found.has_leading_axis;
  if (copy.checksum_kind != detail::ChecksumKind::none) copy.checksum = found.checksum;
  if (copy.format == FileFormat::nersc) {
    copy.plaquette = found.plaquette.value_or(0);
    copy.link_trace = found.link_trace.value_or(0);
  }
  if (copy.format == FileFormat::openqcd) copy.plaquette = 0.5;  // which survives a factor of 3
  const detail::Frame frame = frame_for(copy, {.metadata = header.metadata});
  copy.offset = std::ssize(frame.before);

  std::istringstream file(frame.before + std::string(copy.bytes(), '\0') + frame.after);
  const Header again = copy.content == detail::Content::matrices
                           ? detail::parse_gauge_header(file)
                           : Header{detail::parse_npy(file, copy.content)};
  const auto description = [](const Payload& p) {
    return std::tie(p.format, p.extents, p.arrays, p.has_leading_axis, p.precision, p.byte_order,
                    p.offset, p.checksum, p.plaquette, p.link_trace);
  };
  require(description(again.payload) == description(copy),
          "writing and parsing changed the header");
  require(again.gauge_fields == 1 && again.other_contents.empty(),
          "metadata was taken for structure");
  require(detail::metadata_kept_by(copy.format, again.metadata) == again.metadata,
          "a second rewrite changed the metadata");
}

}  // namespace

void check_parser(const std::function<Header(std::istream&)>& parse,
                  std::span<const std::uint8_t> bytes) {
  std::istringstream file(std::string(bytes.begin(), bytes.end()));
  Header header;
  try {
    header = parse(file);
  } catch (const Error& refusal) {
    check_message(refusal.what());
    return;
  }
  const Payload& payload = header.payload;
  require(payload.offset > 0 && payload.bytes() > 0 &&
              payload.offset + payload.bytes() <= std::ssize(bytes),
          "the payload does not lie inside the file");
  for (const std::string& phrase : header.other_contents) check_message(phrase);
  check_round_trip(header);
}

}  // namespace quarkos::test
