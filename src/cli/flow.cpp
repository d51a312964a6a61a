#include <cmath>

#include <quarkos/base/require.hpp>
#include <quarkos/measure/flow.hpp>

#include "campaign.hpp"

namespace quarkos::cli {
namespace {

constexpr std::array columns{"energy_clover", "energy_plaquette", "charge"};

void note_missing_scales(Json& report) {
  if (report.contains("t0") && report.contains("w0")) return;
  report["not_reached"] = report.contains("t0") ? "w0" : report.contains("w0") ? "t0" : "t0 and w0";
}

Json flow_of(Job& job, const Flow& command) {
  const auto options = [&] {
    return WriteOptions{.metadata = job.file.metadata, .group = job.outputs.group()};
  };
  job.require_room(command.save ? gauge_file_bytes(job.file.extents, command.format, options()) : 0,
                   bytes_needed(command, job.lattice));
  const auto links = job.read_su3<double>();
  FlowHistory history;
  const double seconds =
      seconds_of(job.exec, [&] { history = flow(job.exec, links, command.options); });
  if (command.save) {
    job.file.metadata.header_entries.emplace_back(
        "FLOWED", concatenate(to_string(command.options.action), " to t = ", history.t.back()));
    write_gauge(job.exec, links, *command.save, command.format, options());
  }

  Json result{{"seconds_flow", seconds},
              {"t", history.t},
              {columns[0], history.energy_clover},
              {columns[1], history.energy_plaquette},
              {columns[2], history.charge}};
  const auto [t0, w0] = flow_scales(history.t, history.energy_clover);
  if (!std::isnan(t0)) result["t0"] = t0;
  if (!std::isnan(w0)) result["w0"] = w0;
  note_missing_scales(result);
  return result;
}

/// At the first configuration's times, as adaptive steps give each its own.
Json mean_flow(const std::vector<Json>& results, int bins) {
  const Numbers times = results.front().at("t");
  std::vector<Numbers> samples;
  for (const Json& result : results) {
    Numbers& sample = samples.emplace_back();
    const Numbers own_times = result.at("t");
    for (const char* column : columns) {
      const Numbers values = result.at(column);
      const Numbers moved = interpolate(own_times, values, times);
      sample.insert(sample.end(), moved.begin(), moved.end());
    }
  }
  const Jackknife means = jackknife(samples, bins, [&](Numbers mean) {
    const auto [t0, w0] = flow_scales(times, {mean.data(), mean.data() + times.size()});
    mean.insert(mean.end(), {t0, w0});
    return mean;
  });

  Json report{{"t", times}};
  std::size_t next = 0;
  for (const char* column : columns) put_means(report, column, means, next, times.size());
  for (const std::string scale : {"t0", "w0"}) {
    if (!std::isnan(means.values[next])) {
      report[scale] = means.values[next];
      report[scale + "_error"] = means.errors[next];
    }
    ++next;
  }
  note_missing_scales(report);
  return report;
}

}  // namespace

Report run(const Flow& flow, const CommonOptions& common) {
  const FlowOptions& options = flow.options;
  check(options);
  Json settings{
      {"flow", to_string(options.action)}, {"step", options.step}, {"time", options.time}};
  if (options.tolerance) settings["adaptive"] = *options.tolerance;
  const auto measure = [&](Job& job) { return flow_of(job, flow); };
  return run_campaign(flow.configurations, {"flow", settings, measure, mean_flow, flow.save},
                      common);
}

}  // namespace quarkos::cli
