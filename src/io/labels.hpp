#pragma once

/// \file
/// Metadata as keys and values. The keys are NERSC's, and serve any format that has room for text.

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <quarkos/io/metadata.hpp>

namespace quarkos::detail {

using Labels = std::vector<std::pair<std::string, std::string>>;

/// What is written in place of nothing, and read as nothing.
inline constexpr const char* periodic_boundary = "PERIODIC";
inline constexpr const char* own_creator = "Quarkos";

/// Whether a NERSC header has this key, in any case, to say how its links are stored.
bool describes_payload(std::string_view key);

/// All that is stated but the XML, and but header entries whose keys have another meaning.
Labels labels_of(const GaugeMetadata& metadata);

/// Sets the members that the labels state. Of several for one member, the first counts.
void take_labels(GaugeMetadata& metadata, const Labels& labels);

/// With \xHH for whatever a reader of lines would drop or act on, and for the bytes in `reserved`.
std::string one_line(std::string_view text, std::string_view reserved = "");
std::string from_one_line(std::string_view line);

}  // namespace quarkos::detail
