#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <string>

#include <quarkos/base/error.hpp>
#include <quarkos/io/metadata.hpp>

namespace quarkos {

class OutputGroup;

enum class FileFormat { milc, nersc, ildg, scidac, npy, openqcd };

inline constexpr std::array file_formats{FileFormat::milc, FileFormat::nersc,
                                         FileFormat::ildg, FileFormat::scidac,
                                         FileFormat::npy,  FileFormat::openqcd};

/// The enumerator's name.
const char* to_string(FileFormat format);

/// Of the real numbers in a file.
enum class FilePrecision { float32, float64 };

/// A rank passes its share of a file through a buffer of this size, or of 16 sites if those are
/// larger.
inline constexpr std::size_t default_chunk_bytes = std::size_t{64} << 20;
inline constexpr std::size_t max_chunk_bytes = std::size_t{1} << 30;

struct ReadOptions {
  std::size_t chunk_bytes = default_chunk_bytes;
  /// Loads a gauge file whatever checksum, plaquette and link trace it states.
  bool ignore_checksum = false;
};

struct WriteOptions {
  /// If unset, that of the field. MILC's format has only float32, and openQCD's only float64.
  std::optional<FilePrecision> precision = {};
  /// For ILDG files only: the `ildg-data-lfn` record, in place of the metadata's.
  std::string logical_name = {};
  std::size_t chunk_bytes = default_chunk_bytes;
  /// A format takes what it can hold of this; lost_in_rewrite() names the rest.
  GaugeMetadata metadata = {};
  /// If set, the file appears only when that group is committed.
  OutputGroup* group = nullptr;
  /// For a list of vectors or spinors in a .npy file: two leading axes, over their components and
  /// then over the list, in place of one over both.
  bool components_first = false;
};

/// A gauge file states no extents, and none were given.
class MissingExtents : public Error {
 public:
  using Error::Error;
};

/// A gauge file's data contradict its checksum, plaquette or link trace. It loads with
/// ReadOptions::ignore_checksum.
class ChecksumMismatch : public Error {
 public:
  using Error::Error;
};

}  // namespace quarkos
