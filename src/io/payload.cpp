#include "io/payload.hpp"

#include <quarkos/core/error.hpp>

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

}  // namespace quarkos::detail
