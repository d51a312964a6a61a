#include <quarkos/io/gauge_file.hpp>

#include "io/formats.hpp"

namespace quarkos {

std::vector<std::string> lost_in_rewrite(const GaugeFileInfo& file, FileFormat format,
                                         std::optional<FilePrecision> precision) {
  std::vector<std::string> losses;
  const auto lose_if = [&](bool is_lost, const std::string& phrase) {
    if (is_lost) losses.push_back(phrase);
  };
  lose_if(file.precision == FilePrecision::float64 && precision != FilePrecision::float32 &&
              detail::payload_to_write(format, file.precision, {}).precision != file.precision,
          "double precision");
  lose_if(file.gauge_fields > 1,
          file.gauge_fields == 2
              ? "the second gauge field"
              : detail::concatenate(file.gauge_fields - 1, " more gauge fields"));
  losses.insert(losses.end(), file.other_contents.begin(), file.other_contents.end());
  lose_if(file.boundary_sign_removed, "the boundary sign in the links");
  lose_if(file.checksum == ChecksumState::ignored, "the checksum that was ignored");

  const GaugeMetadata& stated = file.metadata;
  const GaugeMetadata kept = detail::metadata_kept_by(format, stated);
  lose_if(kept.logical_name != stated.logical_name, "the logical name");
  lose_if(kept.sequence_number != stated.sequence_number, "the sequence number");
  lose_if(kept.ensemble_id != stated.ensemble_id, "the ensemble id");
  lose_if(kept.ensemble_label != stated.ensemble_label, "the ensemble label");
  lose_if(kept.date != stated.date, "the date");
  lose_if(kept.boundaries != stated.boundaries, "the names of the boundaries");
  lose_if(kept.header_entries != stated.header_entries, "the header's other entries");
  lose_if(kept.file_xml != stated.file_xml, "the file XML");
  lose_if(kept.record_xml != stated.record_xml, "the record XML");
  return losses;
}

}  // namespace quarkos
