#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <string>

namespace quarkos {

enum class FileFormat { milc, nersc, ildg, scidac, npy };

inline constexpr std::array file_formats{FileFormat::milc, FileFormat::nersc, FileFormat::ildg,
                                         FileFormat::scidac, FileFormat::npy};

/// The enumerator's name.
const char* to_string(FileFormat format);

/// Of the real numbers in a file.
enum class FilePrecision { float32, float64 };

/// A rank passes its share of a file through a buffer of this size, or of 16 sites if those are
/// larger. No MPI call moves more.
inline constexpr std::size_t default_chunk_bytes = std::size_t{64} << 20;
inline constexpr std::size_t max_chunk_bytes = std::size_t{1} << 30;

struct ReadOptions {
  std::size_t chunk_bytes = default_chunk_bytes;
};

struct WriteOptions {
  /// If unset, that of the field, or float32 for MILC's format, which has no other.
  std::optional<FilePrecision> precision = {};
  /// For ILDG files only: the `ildg-data-lfn` record, if not "lfn://unnamed".
  std::string logical_name = {};
  std::size_t chunk_bytes = default_chunk_bytes;
};

}  // namespace quarkos
