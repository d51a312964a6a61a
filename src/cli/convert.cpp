#include "commands.hpp"
#include "gauge_input.hpp"
#include "memory_check.hpp"
#include "memory_needs.hpp"
#include "outputs.hpp"

namespace quarkos::cli {
namespace {

FilePrecision default_precision(FileFormat format, FilePrecision of_input) {
  if (format == FileFormat::milc) return FilePrecision::float32;
  const bool is_wide = format == FileFormat::npy || format == FileFormat::openqcd;
  return is_wide ? FilePrecision::float64 : of_input;
}

[[noreturn]] void refuse_losses(const Convert& convert, const Texts& losses, bool is_rounded) {
  std::string list;
  for (const std::string& loss : losses) list += (list.empty() ? "" : ", ") + loss;
  throw Error("converting \"" + convert.in + "\" in place to " + to_string(convert.format) +
              " would lose " + list + "; write to another file" +
              (is_rounded ? ", or ask for the rounding with --precision single" : ""));
}

}  // namespace

Report run(const Convert& convert, const CommonOptions& common) {
  const Exec exec;
  const bool in_place = is_same_file(convert.in, convert.out);
  CommonOptions permitted = common;
  permitted.overwrite = common.overwrite || in_place;
  Outputs outputs({convert.out}, {}, permitted);
  GaugeInput input(convert.in, common);
  const GaugeFileInfo& in = input.info();
  const FilePrecision precision =
      common.precision.value_or(default_precision(convert.format, in.precision));
  const WriteOptions options{
      .precision = precision, .metadata = in.metadata, .group = outputs.group()};
  outputs.require_space(gauge_file_bytes(in.extents, convert.format, options));
  require_memory(bytes_needed(precision, {in.format, convert.format}, input.lattice()));

  Texts losses;
  const auto write = [&](const auto& links) {
    losses = lost_in_rewrite(in, convert.format, common.precision);
    if (in_place && in.checksum == ChecksumState::ignored) {
      throw Error(convert.in +
                  ": converting in place would replace the checksum that --ignore-checksum passed "
                  "over; write to another file");
    }
    if (in_place && !losses.empty()) {
      refuse_losses(convert, losses,
                    lost_in_rewrite(in, convert.format, precision).size() < losses.size());
    }
    write_gauge(exec, links, convert.out, convert.format, options);
  };
  // In the output's precision, so that a NERSC header's figures are those of the stored links.
  if (precision == FilePrecision::float32) {
    write(input.read<float>(exec));
  } else {
    write(input.read<double>(exec));
  }
  outputs.commit();

  Report report{{"input_format", to_string(in.format)}};
  input.describe(report, "input_checksum");
  report.emplace_back("format", to_string(convert.format));
  report.emplace_back("extents", four_of(in.extents));
  report.emplace_back("file_precision", name_of(precision));
  if (!losses.empty()) report.emplace_back("not_carried_over", losses);
  return report;
}

}  // namespace quarkos::cli
