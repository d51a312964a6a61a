#include <algorithm>
#include <cmath>

#include <quarkos/gauge/observables.hpp>
#include <quarkos/gauge/unitary.hpp>

#include "commands.hpp"
#include "gauge_input.hpp"
#include "memory_check.hpp"
#include "memory_needs.hpp"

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
Report run_in(GaugeInput& input) {
  const Exec exec;
  const auto links = input.read<Real>(exec);
  const GaugeObservables measured = measure_gauge(exec, links);
  if (!std::isfinite(measured.plaquette() + measured.link_trace)) {
    throw Error("the plaquette overflows; the file holds no gauge field");
  }
  const GaugeFileInfo& file = input.info();
  Report report{{"format", to_string(file.format)},
                {"extents", four_of(file.extents)},
                {"file_precision", name_of(file.precision)}};
  input.describe(report);
  report.emplace_back("plaquette_spatial", measured.plaquette_spatial);
  report.emplace_back("plaquette_temporal", measured.plaquette_temporal);
  report.emplace_back("link_trace", measured.link_trace);
  report.emplace_back("distance_from_su3", distance_from_su3(exec, links));
  if (!file.other_contents.empty()) report.emplace_back("other_contents", file.other_contents);
  describe(file.metadata, report);
  return report;
}

}  // namespace

Report run(const Info& info, const CommonOptions& common) {
  GaugeInput input(info.file, common);
  require_memory(bytes_needed(common.precision.value_or(FilePrecision::float64),
                              {input.info().format}, input.lattice()));
  return common.single() ? run_in<float>(input) : run_in<double>(input);
}

}  // namespace quarkos::cli
