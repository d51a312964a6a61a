#pragma once

#include <string>

#include <quarkos/io/gauge_file.hpp>
#include <quarkos/io/npy.hpp>

#include "bytes_needed.hpp"
#include "commands.hpp"
#include "outputs.hpp"

namespace quarkos::cli {

inline Four four_of(const Coords& x) { return {x[0], x[1], x[2], x[3]}; }

inline std::string name_of(FilePrecision precision) {
  return precision == FilePrecision::float32 ? "single" : "double";
}

/// Of a gauge file that is written from another.
inline FilePrecision default_precision(FileFormat format, FilePrecision of_input) {
  if (format == FileFormat::milc) return FilePrecision::float32;
  const bool is_wide = format == FileFormat::npy || format == FileFormat::openqcd;
  return is_wide ? FilePrecision::float64 : of_input;
}

LatticeOptions decomposition_of(const CommonOptions& common);

/// What the commands share: the outputs, the gauge file, and the lattice that it lives on. All
/// calls are collective, and `Real` is double or float.
class Job {
 public:
  /// Reads only the gauge file's header. Without one, the lattice has the extents of --lattice. No
  /// result may replace one of the `inputs`.
  Job(const CommonOptions& common, const OptionalPath& gauge_file,
      const std::vector<OptionalPath>& results = {}, const std::vector<OptionalPath>& inputs = {});

  /// Throws unless so many bytes fit on the disk for each output, and in memory for each rank.
  void require_room(std::int64_t of_each_output, double of_memory) const;

  template <class Real>
  LinkField<Real> read();

  /// The links to compute with, reunitarised.
  template <class Real>
  LinkField<Real> read_su3();

  /// Adds how far the links are verified, and what was unusual in reading them.
  void describe_file(Report& report, const std::string& checksum_key = "checksum") const;

  /// Commits the outputs. Gives where and how the command computed, its `results`, and
  /// describe_file().
  Report finish(const Report& results);

  const Exec exec;
  Outputs outputs;
  /// Complete once the links are read.
  GaugeFileInfo file;
  const Lattice lattice;

 private:
  const CommonOptions& m_common;
  OptionalPath m_path;
};

}  // namespace quarkos::cli
