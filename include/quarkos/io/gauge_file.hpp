#pragma once

/// \file
/// Gauge configurations in MILC, NERSC, ILDG, SciDAC, openQCD and .npy files. Calls that take a
/// path are collective, and throw on all ranks or on none. Compiled for double and float.

#include <mpi.h>

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include <quarkos/field/field.hpp>
#include <quarkos/io/format.hpp>

namespace quarkos {

enum class ChecksumState {
  none,       ///< the file stores none
  unchecked,  ///< it stores one, and only the header was read
  verified,
  ignored  ///< it stores one, and ReadOptions::ignore_checksum left the links unverified
};

struct GaugeFileInfo {
  FileFormat format;
  Coords extents;
  FilePrecision precision;
  /// Whether the file stores a checksum. An openQCD file's plaquette serves as one.
  bool has_checksum;
  ChecksumState checksum = ChecksumState::none;
  /// How many the file holds. The first is read.
  int gauge_fields = 1;
  /// The kinds of other fields and records in the file, each as a phrase for a message. No write
  /// reproduces them.
  std::vector<std::string> other_contents = {};
  /// Whether read_gauge() took out an antiperiodic boundary's sign. inspect_gauge() cannot tell.
  bool boundary_sign_removed = false;
  GaugeMetadata metadata = {};
};

/// Reads only the header, and checks it against the file's size. The content, not the name, tells
/// the format. A file that states no extents needs `extents`, or throws MissingExtents. One that
/// states others is an Error.
GaugeFileInfo inspect_gauge(MPI_Comm comm, const std::filesystem::path& path,
                            const std::optional<Coords>& extents = {});

/// Whether there is a file at `path` that starts as one in a gauge format other than .npy does. It
/// may be damaged, or lack extents.
bool is_gauge_file(MPI_Comm comm, const std::filesystem::path& path);

/// Fills the interior with the links, without reunitarising them. A file that states no extents is
/// taken to have the lattice's. If the time links of the last slice have determinant −1 and all
/// others 1, those are negated, in any format; read_npy() gives an array as it is.
///
/// It throws ChecksumMismatch for a wrong checksum, plaquette or link trace, and refuses NaN,
/// infinity and links beyond the range of `Real`. If it throws, the links are unspecified.
template <DoubleOrFloat Real, class Space>
GaugeFileInfo read_gauge(const ExecutionSpace<Space>& exec, const LinkField<Real, Space>& links,
                         const std::filesystem::path& path, const ReadOptions& options = {});

/// The same into a new field.
template <DoubleOrFloat Real, class Exec>
LinkField<Real, Exec> read_gauge(const Exec& exec, const Lattice& lattice,
                                 const std::filesystem::path& path,
                                 const ReadOptions& options = {});

/// Replaces the file in one step, so a failed or killed write leaves the old one whole. The bytes
/// depend on the links, the format and the options, and not on the rank grid or the date.
template <DoubleOrFloat Real, class Space>
void write_gauge(const ExecutionSpace<Space>& exec, const LinkField<Real, Space>& links,
                 const std::filesystem::path& path, FileFormat format,
                 const WriteOptions& options = {});

/// The most bytes that write_gauge() writes for a field in double.
std::int64_t gauge_file_bytes(const Coords& extents, FileFormat format,
                              const WriteOptions& options = {});

/// What a file would lose if its links and its metadata were written over it in `format`, each as a
/// phrase such as "the logical name". Pass what read_gauge() returned, which knows of a boundary
/// sign and an ignored checksum. Rounding counts as a loss only if the format forces it and
/// `precision` does not ask for it.
std::vector<std::string> lost_in_rewrite(const GaugeFileInfo& file, FileFormat format,
                                         std::optional<FilePrecision> precision = {});

}  // namespace quarkos
