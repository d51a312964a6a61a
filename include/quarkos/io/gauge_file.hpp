#pragma once

/// \file
/// Gauge configurations in MILC, NERSC, ILDG, SciDAC and .npy files. All calls are collective, and
/// throw on all ranks or on none. Compiled for double and float.

#include <mpi.h>

#include <filesystem>

#include <quarkos/field/field.hpp>
#include <quarkos/io/format.hpp>

namespace quarkos {

struct GaugeFileInfo {
  FileFormat format;
  Coords extents;
  FilePrecision precision;
  /// Whether the file stores a checksum. read_gauge() returns only if it is right.
  bool has_checksum;
};

/// Reads only the header, and checks it against the file's size. The content, not the name, tells
/// the format.
GaugeFileInfo inspect_gauge(MPI_Comm comm, const std::filesystem::path& path);

/// Fills the interior with the links as stored, without reunitarising them. It verifies the
/// checksum and a NERSC header's plaquette and link trace, and refuses NaN and infinity. If it
/// throws, the links are unspecified.
template <DoubleOrFloat Real, class Space>
GaugeFileInfo read_gauge(const ExecutionSpace<Space>& exec, const LinkField<Real, Space>& links,
                         const std::filesystem::path& path, const ReadOptions& options = {});

/// The same into a new field.
template <DoubleOrFloat Real, class Exec>
LinkField<Real, Exec> read_gauge(const Exec& exec, const Lattice& lattice,
                                 const std::filesystem::path& path,
                                 const ReadOptions& options = {});

/// Replaces the file in one step, so a failed or killed write leaves the old one whole. The bytes
/// depend on the links, the format and the precision, and not on the rank grid or the date.
template <DoubleOrFloat Real, class Space>
void write_gauge(const ExecutionSpace<Space>& exec, const LinkField<Real, Space>& links,
                 const std::filesystem::path& path, FileFormat format,
                 const WriteOptions& options = {});

}  // namespace quarkos
