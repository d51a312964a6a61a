#include <quarkos/io/writable.hpp>

#include "commands.hpp"

namespace quarkos::cli {
namespace {

FilePrecision default_precision(FileFormat format, FilePrecision of_input) {
  if (format == FileFormat::milc) return FilePrecision::float32;
  if (format == FileFormat::openqcd) return FilePrecision::float64;
  return format == FileFormat::npy ? FilePrecision::float64 : of_input;
}

}  // namespace

Report run(const Convert& convert, const CommonOptions& common) {
  const Exec exec;
  const GaugeFileInfo in = inspect_gauge(MPI_COMM_WORLD, convert.in);
  const Lattice lattice = make_lattice(in.extents, common);
  const FilePrecision precision =
      common.precision.value_or(default_precision(convert.format, in.precision));
  check_writable(MPI_COMM_WORLD, convert.out);

  // In the output's precision, so that a NERSC header's figures are those of the stored links.
  const auto write = [&](const auto& links) {
    write_gauge(exec, links, convert.out, convert.format, {.precision = precision});
  };
  if (precision == FilePrecision::float32) {
    write(read_gauge<float>(exec, lattice, convert.in));
  } else {
    write(read_gauge<double>(exec, lattice, convert.in));
  }
  return {{"input_format", to_string(in.format)},
          {"input_checksum", in.has_checksum ? "ok" : "none"},
          {"format", to_string(convert.format)},
          {"extents", four_of(in.extents)},
          {"file_precision", name_of(precision)}};
}

}  // namespace quarkos::cli
