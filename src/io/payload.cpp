#include "io/payload.hpp"

#include <cmath>

#include "io/header_text.hpp"

namespace quarkos::detail {

std::string extents_text(const Payload& payload) {
  const auto [x, y, z, t] = payload.extents;
  return concatenate(x, ',', y, ',', z, ',', t);
}

void check_claims(const Payload& payload) {
  constexpr std::int64_t most_sites = std::int64_t{1} << 48;
  constexpr std::int64_t longest_axis = std::int64_t{1} << 24;
  require(1 <= payload.arrays && payload.arrays <= longest_axis, "the header claims ",
          payload.arrays, " arrays, which is absurd; the file is corrupt");
  std::int64_t sites = payload.arrays;
  for (const std::int64_t extent : payload.extents) {
    require(1 <= extent && extent <= longest_axis && extent <= most_sites / sites,
            "the header claims extents ", extents_text(payload),
            ", which are absurd; the file is corrupt");
    sites *= extent;
  }
}

void check_fills_file(const Payload& payload, std::int64_t file_bytes) {
  check_claims(payload);
  const std::int64_t needed = payload.offset + payload.bytes();
  require(file_bytes == needed, "the file has ", file_bytes, " bytes, but its header (extents ",
          extents_text(payload), ") calls for ", needed, "; it is ",
          file_bytes < needed ? "cut short" : "too long", " or corrupt, so copy it again");
}

bool starts_with_unit_rows(std::istream& file, const Payload& payload) {
  constexpr int row_reals = 6;
  const int size = payload.real_bytes();
  const std::string rows = read_header_bytes(file, payload.offset, 2 * row_reals * size);
  std::array<double, 2> norms{};
  for (int i = 0; i < 2 * row_reals; ++i) {
    const std::uint64_t bits = decode_unsigned(rows.substr(i * size, size), payload.byte_order);
    const double real = size == 8 ? std::bit_cast<double>(bits)
                                  : std::bit_cast<float>(static_cast<std::uint32_t>(bits));
    norms[i / row_reals] += real * real;
  }
  return std::fabs(norms[0] - 1) < 1e-3 && std::fabs(norms[1] - 1) < 1e-3;
}

}  // namespace quarkos::detail
