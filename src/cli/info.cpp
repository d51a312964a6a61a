#include <algorithm>
#include <cmath>

#include <quarkos/gauge/observables.hpp>
#include <quarkos/gauge/unitary.hpp>

#include "job.hpp"

namespace quarkos::cli {
namespace {

/// Only what the file states.
void describe(const GaugeMetadata& metadata, Report& report) {
  const auto add = [&](const char* key, const auto& value) {
    if (!value.empty()) report.emplace_back(key, value);
  };
  add("logical_name", metadata.logical_name);
  if (metadata.sequence_number != 0)
    report.emplace_back("sequence_number", metadata.sequence_number);
  add("ensemble_id", metadata.ensemble_id);
  add("ensemble_label", metadata.ensemble_label);
  add("date", metadata.date);
  if (metadata.boundaries != GaugeMetadata{}.boundaries) {
    Texts boundaries(metadata.boundaries.begin(), metadata.boundaries.end());
    std::ranges::replace(boundaries, std::string(), std::string("PERIODIC"));
    add("boundaries", boundaries);
  }
  add("header_entries", metadata.header_entries);
  add("file_xml", metadata.file_xml);
  add("record_xml", metadata.record_xml);
}

template <class Real>
Report run_in(const Info& info, const CommonOptions& common) {
  Job job(common, info.file);
  const GaugeFileInfo& file = job.file;
  job.require_room(0, bytes_needed<Real>(std::vector{file.format}, job.lattice));
  const auto links = job.read<Real>();
  const GaugeObservables measured = measure_gauge(job.exec, links);
  if (!std::isfinite(measured.plaquette() + measured.link_trace)) {
    throw Error("the plaquette overflows; the file holds no gauge field");
  }
  Report report{{"format", to_string(file.format)},
                {"extents", four_of(file.extents)},
                {"file_precision", name_of(file.precision)}};
  job.describe_file(report);
  report.emplace_back("plaquette_spatial", measured.plaquette_spatial);
  report.emplace_back("plaquette_temporal", measured.plaquette_temporal);
  report.emplace_back("link_trace", measured.link_trace);
  report.emplace_back("distance_from_su3", distance_from_su3(job.exec, links));
  if (!file.other_contents.empty()) report.emplace_back("other_contents", file.other_contents);
  describe(file.metadata, report);
  return report;
}

}  // namespace

Report run(const Info& info, const CommonOptions& common) {
  return common.single() ? run_in<float>(info, common) : run_in<double>(info, common);
}

}  // namespace quarkos::cli
