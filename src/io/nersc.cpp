// NERSC: lines of KEY = VALUE between BEGIN_HEADER and END_HEADER, and then the payload.

#include <algorithm>
#include <charconv>
#include <cmath>
#include <map>
#include <vector>

#include "io/formats.hpp"
#include "io/header_text.hpp"
#include "io/labels.hpp"

namespace quarkos::detail {
namespace {

constexpr std::int64_t longest_header = 1 << 20;

/// MILC's reader finds keys among 127 lines of 1024 bytes, and the payload's take some.
constexpr std::size_t most_labels = 100;
constexpr std::size_t longest_label = 1000;

struct Lines {
  /// The keys that describe the payload, and their values, in upper case. Of a repeated key the
  /// first counts: MILC appends those of the file that it read.
  std::map<std::string, std::string> values;
  Labels labels;
  bool has_other_text = false;
  std::int64_t bytes = 0;

  std::string at(const std::string& key) const {
    require(values.contains(key), "the NERSC header has no ", key, "; the file is corrupt");
    return values.at(key);
  }

  void add(std::string_view line) {
    const std::size_t equals = line.find('=');
    if (equals == std::string::npos) {
      has_other_text |= !line.empty() && !is_nersc(line);
      return;
    }
    const std::string_view key = trimmed(line.substr(0, equals));
    const std::string_view value = trimmed(line.substr(equals + 1));
    if (value.empty()) return;
    if (describes_payload(key)) {
      values.emplace(upper_case(key), upper_case(value));
    } else if (labels.size() < 2 * most_labels) {
      labels.emplace_back(from_one_line(key), from_one_line(value));
    } else {
      has_other_text = true;
    }
  }
};

Lines read_lines(std::istream& file) {
  const std::string text = read_start(file, longest_header);
  Lines lines;
  for (std::size_t start = 0;;) {
    const std::size_t end = text.find('\n', start);
    require(end != std::string::npos, "the NERSC header has no END_HEADER line in its first ",
            text.size(), " bytes; the file is cut short or corrupt, so copy it again");
    const std::string_view line = trimmed(std::string_view(text).substr(start, end - start));
    start = end + 1;
    if (upper_case(line) == "END_HEADER") {
      lines.bytes = static_cast<std::int64_t>(start);
      return lines;
    }
    lines.add(line);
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

Header parse_nersc(std::istream& file) {
  Lines header = read_lines(file);
  header.values.emplace("FLOATING_POINT", "IEEE32");  // unless it is stated
  Payload payload{.format = FileFormat::nersc, .offset = header.bytes};
  for (int axis = 0; axis < 4; ++axis) {
    const std::string key = header_text("DIMENSION_", axis + 1);
    payload.extents[axis] = parse_integer(key, header.at(key));
  }

  const std::string type = header.at("DATATYPE");
  require(type == "4D_SU3_GAUGE" || type == "4D_SU3_GAUGE_3X3", "the NERSC header's DATATYPE is ",
          excerpt(type), "; only 4D_SU3_GAUGE and 4D_SU3_GAUGE_3x3 are read");
  payload.rows = type == "4D_SU3_GAUGE" ? 2 : 3;
  set_number_format(payload, header.at("FLOATING_POINT"));

  for (const auto& [key, text] : header.values) {
    if (key == "CHECKSUM") payload.checksum = {parse_hex(key, text), 0};
    if (key == "PLAQUETTE") payload.plaquette = parse_real(key, text);
    if (key == "LINK_TRACE") payload.link_trace = parse_real(key, text);
  }
  if (header.values.contains("CHECKSUM")) payload.checksum_kind = ChecksumKind::nersc;
  check_fills_file(payload, size_of(file));
  if (payload.byte_order_is_guess) {
    Payload swapped = payload;
    swapped.byte_order = std::endian::little;
    if (starts_with_unit_rows(file, swapped)) payload = swapped;
  }
  Header found{payload};
  take_labels(found.metadata, header.labels);
  if (header.has_other_text) found.note_other("other lines of the header");
  return found;
}

Frame nersc_frame(const Payload& payload, const GaugeMetadata& metadata) {
  // MILC needs exactly one space after the sign.
  std::vector<std::string> labels;
  for (const auto& [key, value] : labels_of(metadata)) {
    const std::string line = header_text(one_line(key, "="), " = ", one_line(value), '\n');
    if (line.size() <= longest_label && labels.size() < most_labels) labels.push_back(line);
  }
  std::string header = "BEGIN_HEADER\n";
  const auto line = [&](const std::string& key, const auto& value) {
    const auto has_key = [&](const std::string& label) { return label.starts_with(key + " = "); };
    if (std::ranges::none_of(labels, has_key)) header += header_text(key, " = ", value, '\n');
  };
  line("HDR_VERSION", "1.0");
  line("DATATYPE", "4D_SU3_GAUGE_3x3");
  line("STORAGE_FORMAT", "1.0");
  for (int i = 0; i < 4; ++i) line(header_text("DIMENSION_", i + 1), payload.extents[i]);
  for (int i = 0; i < 4; ++i) line(header_text("BOUNDARY_", i + 1), periodic_boundary);
  line("CHECKSUM", hex(payload.checksum[0]));
  line("LINK_TRACE", decimal(payload.link_trace.value()));
  line("PLAQUETTE", decimal(payload.plaquette.value()));
  line("SEQUENCE_NUMBER", 0);
  line("CREATOR", own_creator);
  line("FLOATING_POINT", header_text("IEEE", 8 * payload.real_bytes(), "BIG"));
  for (const std::string& label : labels) header += label;
  return {header + "END_HEADER\n"};
}

}  // namespace quarkos::detail
