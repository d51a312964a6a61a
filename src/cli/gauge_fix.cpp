#include <quarkos/base/require.hpp>
#include <quarkos/field/copy.hpp>
#include <quarkos/measure/gauge_fixing.hpp>

#include "job.hpp"

namespace quarkos::cli {
namespace {

/// Rounding to single adds some 1e-15 to θ.
constexpr double safe_in_single = 1e-13;

FilePrecision precision_for(const GaugeFix& fix, const CommonOptions& common, FilePrecision input) {
  if (fix.options.tolerance < safe_in_single) input = FilePrecision::float64;
  return common.precision.value_or(default_precision(fix.file.format, input));
}

}  // namespace

Report run(const GaugeFix& fix, const CommonOptions& common) {
  const auto& [in, out, format] = fix.file;
  Job job(common, in, {out}, {in});
  const FilePrecision precision = precision_for(fix, common, job.file.precision);
  const WriteOptions writing{
      .precision = precision, .metadata = job.file.metadata, .group = job.outputs.group()};
  job.require_room(gauge_file_bytes(job.file.extents, format, writing),
                   bytes_needed(fix, job.lattice));
  const auto links = job.read_su3<double>();

  // The tolerance is for the links in the file, so those in double leave room for its rounding.
  const bool rounds = precision == FilePrecision::float32;
  GaugeFixOptions options = fix.options;
  if (rounds)
    options.tolerance -=
        std::min(safe_in_single, 0.9 * options.tolerance) + 1e-3 * options.tolerance;
  GaugeFixReport result{};
  const double seconds =
      seconds_of(job.exec, [&] { result = fix_gauge(job.exec, links, options); });
  if (rounds) {
    const LinkField<float> rounded(job.exec, job.lattice);
    copy(job.exec, rounded, links);
    copy(job.exec, links, rounded);
    result.violation = gauge_violation(job.exec, links, options.gauge);
    require(result.violation <= fix.options.tolerance, "in single precision the violation is ",
            result.violation, ", above the tolerance; write a format in double");
  }
  write_gauge(job.exec, links, out, format, writing);

  Report report{{"gauge", to_string(options.gauge)}, {"sweeps", std::int64_t{result.sweeps}},
                {"theta", result.violation},         {"seconds_gauge_fix", seconds},
                {"format", to_string(format)},       {"file_precision", name_of(precision)}};
  const Texts losses = lost_in_rewrite(job.file, format, common.precision);
  if (!losses.empty()) report.emplace_back("not_carried_over", losses);
  report = job.finish(report);
  std::erase_if(report, [](const auto& entry) { return entry.first == "precision"; });
  return report;
}

}  // namespace quarkos::cli
