#include "io/labels.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <optional>
#include <set>

#include "io/header_text.hpp"

namespace quarkos::detail {
namespace {

constexpr const char* sequence_key = "SEQUENCE_NUMBER";

/// The members that are texts, by their keys.
template <class Metadata>
auto texts_of(Metadata& metadata) {
  using Named = std::pair<std::string_view, decltype(&metadata.date)>;
  return std::array{Named{"BOUNDARY_1", metadata.boundaries.data()},
                    Named{"BOUNDARY_2", &metadata.boundaries[1]},
                    Named{"BOUNDARY_3", &metadata.boundaries[2]},
                    Named{"BOUNDARY_4", &metadata.boundaries[3]},
                    Named{"ENSEMBLE_ID", &metadata.ensemble_id},
                    Named{"ENSEMBLE_LABEL", &metadata.ensemble_label},
                    Named{"CREATION_DATE", &metadata.date},
                    Named{"ILDG_LFN", &metadata.logical_name}};
}

/// Null if no member has this key, which is in upper case.
template <class Metadata>
auto text_for(Metadata& metadata, std::string_view key) -> decltype(&metadata.date) {
  for (const auto& [name, text] : texts_of(metadata)) {
    if (name == key) return text;
  }
  return nullptr;
}

/// The byte for which `text` starts with an escape, if it does.
std::optional<char> escaped_byte(std::string_view text) {
  if (text.size() < 4 || !text.starts_with("\\x")) return std::nullopt;
  unsigned char byte = 0;
  if (std::from_chars(&text[2], text.data() + 4, byte, 16).ptr != text.data() + 4) return {};
  return static_cast<char>(byte);
}

}  // namespace

bool describes_payload(std::string_view key) {
  constexpr std::array keys{"HDR_VERSION", "DATATYPE",    "STORAGE_FORMAT", "DIMENSION_1",
                            "DIMENSION_2", "DIMENSION_3", "DIMENSION_4",    "FLOATING_POINT",
                            "CHECKSUM",    "LINK_TRACE",  "PLAQUETTE"};
  return std::find(keys.begin(), keys.end(), upper_case(key)) != keys.end();
}

Labels labels_of(const GaugeMetadata& metadata) {
  Labels labels;
  if (metadata.sequence_number != 0) {
    labels.emplace_back(sequence_key, header_text(metadata.sequence_number));
  }
  for (const auto& [key, text] : texts_of(metadata)) {
    if (!text->empty()) labels.emplace_back(key, *text);
  }
  for (const auto& [key, value] : metadata.header_entries) {
    const std::string upper = upper_case(key);
    const bool is_taken =
        describes_payload(key) || upper == sequence_key || text_for(metadata, upper) != nullptr;
    if (!key.empty() && !value.empty() && !is_taken) labels.emplace_back(key, value);
  }
  return labels;
}

void take_labels(GaugeMetadata& metadata, const Labels& labels) {
  std::set<std::string> seen;
  for (const auto& [key, value] : labels) {
    const std::string upper = upper_case(key);
    const bool is_first = seen.insert(upper).second;
    const std::optional<std::int64_t> number = integer_in(value);
    if (std::string* text = text_for(metadata, upper)) {
      const bool says_nothing =
          upper.starts_with("BOUNDARY") && upper_case(value) == periodic_boundary;
      if (is_first && !says_nothing) *text = value;
    } else if (upper == sequence_key && number) {
      if (is_first) metadata.sequence_number = *number;
    } else if (upper != "CREATOR" || value != own_creator) {
      metadata.header_entries.emplace_back(key, value);
    }
  }
}

std::string one_line(std::string_view text, std::string_view reserved) {
  std::string line;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const auto byte = static_cast<unsigned char>(text[i]);
    const std::string_view rest = text.substr(i);
    const bool would_be_trimmed = byte == ' ' && (i == 0 || i + 1 == text.size());
    // Grid ends a NERSC header at any line that has these words in it.
    const bool would_end_header = rest.starts_with("END_HEADER");
    if (byte < ' ' || would_be_trimmed || would_end_header || escaped_byte(rest) ||
        reserved.find(text[i]) != std::string_view::npos) {
      line += "\\x" + hex(byte).substr(6);
    } else {
      line += text[i];
    }
  }
  return line;
}

std::string from_one_line(std::string_view line) {
  std::string text;
  while (!line.empty()) {
    const std::optional<char> byte = escaped_byte(line);
    text += byte.value_or(line[0]);
    line.remove_prefix(byte ? 4 : 1);
  }
  return text;
}

}  // namespace quarkos::detail
