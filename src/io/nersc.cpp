// NERSC: lines of KEY = VALUE between BEGIN_HEADER and END_HEADER, and then the payload.

#include <algorithm>
#include <charconv>
#include <cmath>
#include <map>

#include <quarkos/core/error.hpp>

#include "io/formats.hpp"
#include "io/header_text.hpp"

namespace quarkos::detail {
namespace {

constexpr std::int64_t longest_header = 1 << 20;

std::string upper_case(std::string_view text) {
  std::string upper(text);
  for (char& c : upper) {
    if ('a' <= c && c <= 'z') c -= 'a' - 'A';
  }
  return upper;
}

/// Keys and values in upper case. Of a repeated key the first counts: MILC appends those of the
/// file that it read.
struct Header {
  std::map<std::string, std::string> values;
  std::int64_t bytes = 0;

  std::optional<std::string> find(const std::string& key) const {
    const auto entry = values.find(key);
    return entry == values.end() ? std::nullopt : std::optional(entry->second);
  }

  std::string at(const std::string& key) const {
    require(values.contains(key), "the NERSC header has no ", key, "; the file is corrupt");
    return values.at(key);
  }
};

Header read_header(std::istream& file) {
  const std::string text = read_header_bytes(file, 0, std::min(longest_header, size_of(file)));
  Header header;
  for (std::size_t start = 0;;) {
    const std::size_t end = text.find('\n', start);
    require(end != std::string::npos, "the NERSC header has no END_HEADER line in its first ",
            text.size(), " bytes; the file is cut short or corrupt, so copy it again");
    const std::string line = upper_case(trimmed(std::string_view(text).substr(start, end - start)));
    start = end + 1;
    if (line == "END_HEADER") {
      header.bytes = static_cast<std::int64_t>(start);
      return header;
    }
    const std::size_t equals = line.find('=');
    if (equals == std::string::npos || equals + 1 == line.size()) continue;
    header.values.emplace(trimmed(line.substr(0, equals)), trimmed(line.substr(equals + 1)));
  }
}

void set_number_format(Payload& payload, std::string_view name) {
  const bool wide = name.starts_with("IEEE64");
  const std::string_view order = name.substr(std::min<std::size_t>(name.size(), 6));
  require((wide || name.starts_with("IEEE32")) &&
              (order.empty() || order == "BIG" || order == "LITTLE"),
          "the NERSC header's FLOATING_POINT is ", excerpt(name),
          "; only IEEE32 and IEEE64, bare or with BIG or LITTLE, are read");
  payload.precision = wide ? FilePrecision::float64 : FilePrecision::float32;
  payload.byte_order = order == "LITTLE" ? std::endian::little : std::endian::big;
  // Grid means little-endian by a bare name, and SIMULATeQCD big-endian.
  payload.byte_order_is_guess = order.empty();
}

std::string decimal(double value) {
  require(std::isfinite(value), "the field holds NaN or infinity, or overflows; it is corrupt");
  char digits[32];
  return {digits, std::to_chars(std::begin(digits), std::end(digits), value).ptr};
}

}  // namespace

bool is_nersc(std::string_view start) {
  return upper_case(trimmed(start)).starts_with("BEGIN_HEADER");
}

Payload parse_nersc(std::istream& file) {
  const Header header = read_header(file);
  Payload payload{.format = FileFormat::nersc, .offset = header.bytes};
  for (int axis = 0; axis < 4; ++axis) {
    const std::string key = header_text("DIMENSION_", axis + 1);
    payload.extents[axis] = parse_integer(key, header.at(key));
  }

  const std::string type = header.at("DATATYPE");
  require(type == "4D_SU3_GAUGE" || type == "4D_SU3_GAUGE_3X3", "the NERSC header's DATATYPE is ",
          excerpt(type), "; only 4D_SU3_GAUGE and 4D_SU3_GAUGE_3x3 are read");
  payload.rows = type == "4D_SU3_GAUGE" ? 2 : 3;
  set_number_format(payload, header.find("FLOATING_POINT").value_or("IEEE32"));

  if (const auto text = header.find("CHECKSUM")) {
    payload.checksum_kind = ChecksumKind::nersc;
    payload.checksum = {parse_hex("CHECKSUM", *text), 0};
  }
  if (const auto text = header.find("PLAQUETTE"))
    payload.plaquette = parse_real("PLAQUETTE", *text);
  if (const auto text = header.find("LINK_TRACE")) {
    payload.link_trace = parse_real("LINK_TRACE", *text);
  }
  check_fills_file(payload, size_of(file));
  return payload;
}

Frame nersc_frame(const Payload& payload) {
  std::string header = "BEGIN_HEADER\n";
  // MILC needs exactly one space after the sign.
  const auto line = [&](const std::string& key, const auto& value) {
    header += header_text(key, " = ", value, "\n");
  };
  line("HDR_VERSION", "1.0");
  line("DATATYPE", "4D_SU3_GAUGE_3x3");
  line("STORAGE_FORMAT", "1.0");
  for (int axis = 0; axis < 4; ++axis) {
    line(header_text("DIMENSION_", axis + 1), payload.extents[axis]);
  }
  for (int axis = 0; axis < 4; ++axis) line(header_text("BOUNDARY_", axis + 1), "PERIODIC");
  line("CHECKSUM", hex(payload.checksum[0]));
  line("LINK_TRACE", decimal(payload.link_trace.value()));
  line("PLAQUETTE", decimal(payload.plaquette.value()));
  line("SEQUENCE_NUMBER", 0);
  line("CREATOR", "Quarkos");
  line("FLOATING_POINT", header_text("IEEE", 8 * payload.real_bytes(), "BIG"));
  return {header + "END_HEADER\n"};
}

}  // namespace quarkos::detail
