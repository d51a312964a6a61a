#pragma once

#include <mpi.h>

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include "io/payload.hpp"

namespace quarkos::detail {

/// A payload's checksum, from runs of sites that ranks add in any order. Each run is added twice,
/// as SciDAC sums the bytes in the file's order and the others the words in this machine's.
class RunningChecksum {
 public:
  explicit RunningChecksum(const Payload& payload)
      : m_kind(payload.checksum_kind), m_site_bytes(payload.site_bytes()) {}

  void add_stored(std::span<const std::byte> sites, std::int64_t first_site);
  void add_native(std::span<const std::byte> sites, std::int64_t first_site);

  /// Collective.
  Checksum total(MPI_Comm comm) const;

  /// Throws ChecksumMismatch unless the total is `stated`. Collective.
  void verify(const Checksum& stated, MPI_Comm comm) const;

 private:
  /// MILC and SciDAC take XOR_i rotl(w_i, i mod 29) and the same with 31. Words this far apart
  /// rotate alike, so they are combined first, in a loop that vectorises.
  static constexpr std::size_t period = 29 * 31;

  ChecksumKind m_kind;
  std::size_t m_site_bytes;
  std::array<std::uint32_t, period> m_unrotated{};
  /// The same of only the words whose top bit is set.
  std::array<std::uint32_t, period> m_negative{};
  std::uint32_t m_sum = 0;
};

}  // namespace quarkos::detail
