#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

namespace quarkos {

/// What a gauge file says of itself. An empty member is one that the file does not state, and none
/// has any effect on the links. Texts may hold any bytes, so escape them for a terminal.
struct GaugeMetadata {
  /// ILDG's logical file name.
  std::string logical_name = {};
  /// The configuration's place in its chain. Writers without one put 0.
  std::int64_t sequence_number = 0;
  std::string ensemble_id = {};
  std::string ensemble_label = {};
  /// When the configuration was made, in its writer's words.
  std::string date = {};
  /// For x, y, z and t: NERSC's name for a boundary that is not periodic, such as "ANTIPERIODIC".
  std::array<std::string, 4> boundaries = {};
  /// A NERSC header's other keys and their values, in its order. Keys may repeat.
  std::vector<std::pair<std::string, std::string>> header_entries = {};
  /// SciDAC's user records for the file and for the field, which need not be XML.
  std::string file_xml = {};
  std::string record_xml = {};

  friend bool operator==(const GaugeMetadata&, const GaugeMetadata&) = default;
};

}  // namespace quarkos
