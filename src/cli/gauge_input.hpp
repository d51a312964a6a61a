#pragma once

#include <string>

#include <quarkos/io/gauge_file.hpp>

#include "lattices.hpp"

namespace quarkos::cli {

/// The gauge file that a command reads, and the lattice that it lives on. `Real` is double or
/// float.
class GaugeInput {
 public:
  /// Reads only the header.
  GaugeInput(std::string path, const CommonOptions& common);

  const Lattice& lattice() const { return m_lattice; }
  /// Complete once the links are read.
  const GaugeFileInfo& info() const { return m_info; }

  template <class Real>
  LinkField<Real> read(const Exec& exec);

  /// The links to compute with, reunitarised.
  template <class Real>
  LinkField<Real> read_su3(const Exec& exec);

  /// Adds how far the links are verified, and what was unusual in reading them.
  void describe(Report& report, const std::string& checksum_key = "checksum") const;

 private:
  std::string m_path;
  ReadOptions m_options;
  GaugeFileInfo m_info;
  Lattice m_lattice;
};

}  // namespace quarkos::cli
