#pragma once

#include <cstdint>

#include <quarkos/base/kokkos.hpp>

namespace quarkos::detail {

struct PhiloxWords {
  std::uint32_t v[4];
};

/// Philox-4x32-10 of Salmon, Moraes, Dror and Shaw: random bits as a function of a counter and a
/// key. It is spelt out here because applications' kernels inline it.
KOKKOS_INLINE_FUNCTION PhiloxWords philox(PhiloxWords counter, std::uint64_t key) {
  auto first_key = static_cast<std::uint32_t>(key);
  auto second_key = static_cast<std::uint32_t>(key >> 32);
  for (int round = 0; round < 10; ++round, first_key += 0x9E3779B9, second_key += 0xBB67AE85) {
    const std::uint64_t first = std::uint64_t{0xD2511F53} * counter.v[0];
    const std::uint64_t second = std::uint64_t{0xCD9E8D57} * counter.v[2];
    counter = {{static_cast<std::uint32_t>(second >> 32) ^ counter.v[1] ^ first_key,
                static_cast<std::uint32_t>(second),
                static_cast<std::uint32_t>(first >> 32) ^ counter.v[3] ^ second_key,
                static_cast<std::uint32_t>(first)}};
  }
  return counter;
}

}  // namespace quarkos::detail
