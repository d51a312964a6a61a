#pragma once

/// \file
/// What all formats have in common: real numbers that run over array, site (x fastest), component,
/// row, column and (re, im), somewhere in a file.

#include <array>
#include <bit>
#include <cstdint>
#include <istream>
#include <optional>

#include <quarkos/io/format.hpp>

namespace quarkos::detail {

/// As wide as a header may claim them. After check_claims() they fit an int.
using Extents = std::array<std::int64_t, 4>;

enum class Content { matrices, vector, spinor };

enum class ChecksumKind { none, milc, nersc, scidac };

/// NERSC's has only the first word.
using Checksum = std::array<std::uint32_t, 2>;

struct Payload {
  FileFormat format = FileFormat::npy;
  Content content = Content::matrices;
  Extents extents = {};
  /// 0 or 1 if only the even or the odd sites are stored.
  std::optional<int> parity = {};
  std::int64_t arrays = 1;
  bool has_leading_axis = false;
  /// If not 0, the extent of a second leading axis, which is written but never read.
  std::int64_t inner_arrays = 0;
  /// Of a matrix. With 2, the third is the conjugate of their cross product.
  int rows = 3;
  FilePrecision precision = FilePrecision::float32;
  std::endian byte_order = std::endian::big;
  bool byte_order_is_guess = false;
  std::int64_t offset = 0;

  ChecksumKind checksum_kind = ChecksumKind::none;
  Checksum checksum = {};
  std::optional<double> plaquette = {};
  std::optional<double> link_trace = {};

  int components() const { return content == Content::matrices ? 4 : 1; }
  int component_reals() const {
    return 6 * (content == Content::matrices ? rows : content == Content::vector ? 1 : 4);
  }
  int real_bytes() const { return precision == FilePrecision::float32 ? 4 : 8; }
  int site_bytes() const { return components() * component_reals() * real_bytes(); }
  std::int64_t row_sites() const { return parity ? extents[0] / 2 : extents[0]; }
  std::int64_t sites() const { return row_sites() * extents[1] * extents[2] * extents[3]; }
  std::int64_t bytes() const { return arrays * sites() * site_bytes(); }
};

/// "4,4,4,8"
std::string extents_text(const Payload& payload);

/// Refuses sizes that no lattice has. After it, the payload's products cannot overflow.
void check_claims(const Payload& payload);

/// check_claims(), and that the payload ends where the file does.
void check_fills_file(const Payload& payload, std::int64_t file_bytes);

/// Whether the first link's first two rows have length 1, which a wrong guess of the precision or
/// the byte order does not give. The payload must lie inside the file.
bool starts_with_unit_rows(std::istream& file, const Payload& payload);

}  // namespace quarkos::detail
