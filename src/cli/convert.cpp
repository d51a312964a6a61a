#include "job.hpp"

namespace quarkos::cli {
namespace {

/// Gives what the output lacks.
template <class Real>
Texts rewrite(Job& job, const Convert& convert, const CommonOptions& common,
              FilePrecision precision, bool in_place) {
  const GaugeFileInfo& in = job.file;
  const WriteOptions options{
      .precision = precision, .metadata = in.metadata, .group = job.outputs.group()};
  job.require_room(gauge_file_bytes(in.extents, convert.format, options),
                   bytes_needed<Real>(std::vector{in.format, convert.format}, job.lattice));
  const auto links = job.read<Real>();
  Texts losses = lost_in_rewrite(in, convert.format, common.precision);
  if (in_place && !losses.empty()) {
    std::string list;
    for (const std::string& loss : losses) list += (list.empty() ? "" : ", ") + loss;
    const bool is_rounded = lost_in_rewrite(in, convert.format, precision).size() < losses.size();
    throw Error("converting \"" + convert.in + "\" in place to " + to_string(convert.format) +
                " would lose " + list + "; write to another file" +
                (is_rounded ? ", or ask for the rounding with --precision single" : ""));
  }
  write_gauge(job.exec, links, convert.out, convert.format, options);
  return losses;
}

}  // namespace

Report run(const Convert& convert, const CommonOptions& common) {
  const bool in_place = is_same_file(convert.in, convert.out);
  CommonOptions permitted = common;
  permitted.overwrite = common.overwrite || in_place;
  Job job(permitted, convert.in, {convert.out});
  const FilePrecision precision =
      common.precision.value_or(default_precision(convert.format, job.file.precision));
  // In the output's precision, so that a NERSC header's figures are those of the stored links.
  const auto write = precision == FilePrecision::float32 ? rewrite<float> : rewrite<double>;
  const Texts losses = write(job, convert, common, precision, in_place);
  job.outputs.commit();

  Report report{{"input_format", to_string(job.file.format)}};
  job.describe_file(report, "input_checksum");
  report.emplace_back("format", to_string(convert.format));
  report.emplace_back("extents", four_of(job.file.extents));
  report.emplace_back("file_precision", name_of(precision));
  if (!losses.empty()) report.emplace_back("not_carried_over", losses);
  return report;
}

}  // namespace quarkos::cli
