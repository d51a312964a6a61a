// openQCD, little-endian: 32-bit extents in the order t, x, y, z, the mean trace of a plaquette as
// a double, and then links in the order of io/openqcd_order.hpp.

#include <algorithm>
#include <cmath>

#include "io/formats.hpp"
#include "io/header_text.hpp"

namespace quarkos::detail {
namespace {

constexpr auto little = std::endian::little;
constexpr int plaquette_offset = 16;
constexpr int openqcd_header_bytes = 24;
constexpr std::array axes{3, 0, 1, 2};

Extents extents_in(std::string_view start) {
  Extents extents{};
  for (int i = 0; i < 4; ++i) {
    extents[axes[i]] = static_cast<std::int64_t>(decode_unsigned(start.substr(4 * i, 4), little));
  }
  return extents;
}

}  // namespace

// The format has no magic number, but few other files start with four small even numbers.
bool is_openqcd(std::string_view start) {
  constexpr std::int64_t longest_axis = 1 << 14;
  if (start.size() < plaquette_offset) return false;
  const Extents extents = extents_in(start);
  return std::all_of(extents.begin(), extents.end(), [](std::int64_t extent) {
    return 0 < extent && extent <= longest_axis && extent % 2 == 0;
  });
}

Header parse_openqcd(std::istream& file) {
  const std::string header = read_header_bytes(file, 0, openqcd_header_bytes);
  require(is_openqcd(header), "this is not an openQCD file, whose extents are small and even");
  const auto trace =
      std::bit_cast<double>(decode_unsigned(header.substr(plaquette_offset), little));
  require(std::isfinite(trace),
          "the openQCD header's plaquette is not finite; the file is corrupt");
  Payload payload = payload_to_write(FileFormat::openqcd, FilePrecision::float64, {});
  payload.extents = extents_in(header);
  payload.offset = openqcd_header_bytes;
  payload.plaquette = trace / 3;
  check_fills_file(payload, size_of(file));
  return {payload};
}

Frame openqcd_frame(const Payload& payload) {
  const double trace = 3 * payload.plaquette.value();
  require(std::isfinite(trace), "the field holds NaN or infinity, or overflows; it is corrupt");
  std::string header;
  for (const int axis : axes) header += encode_unsigned(payload.extents[axis], 4, little);
  return {header + encode_unsigned(std::bit_cast<std::uint64_t>(trace), 8, little)};
}

}  // namespace quarkos::detail
