#include "io/checksum.hpp"

#include <zlib.h>

#include <algorithm>
#include <bit>

#include "io/header_text.hpp"
#include "io/numbers.hpp"

namespace quarkos::detail {

void RunningChecksum::add_stored(std::span<const std::byte> sites, std::int64_t first_site) {
  if (m_kind != ChecksumKind::scidac) return;
  for (std::size_t i = 0; i < sites.size() / m_site_bytes; ++i) {
    const auto* site = reinterpret_cast<const Bytef*>(sites.data() + i * m_site_bytes);
    m_unrotated[(first_site + i) % period] ^= crc32_z(0, site, m_site_bytes);
  }
}

void RunningChecksum::add_native(std::span<const std::byte> sites, std::int64_t first_site) {
  const std::size_t words = sites.size() / 4;
  if (m_kind == ChecksumKind::nersc) {
    std::uint32_t sum = 0;
    for (std::size_t i = 0; i < words; ++i) sum += element_at<std::uint32_t>(sites, i);
    m_sum += sum;
  } else if (m_kind == ChecksumKind::milc) {
    std::size_t phase = first_site * (m_site_bytes / 4) % period;
    for (std::size_t done = 0; done < words; phase = 0) {
      const std::size_t count = std::min(words - done, period - phase);
      for (std::size_t i = 0; i < count; ++i) {
        const auto word = element_at<std::int32_t>(sites, done + i);
        m_unrotated[phase + i] ^= word;
        m_negative[phase + i] ^= word & word >> 31;
      }
      done += count;
    }
  }
}

Checksum RunningChecksum::total(MPI_Comm comm) const {
  Checksum sums{m_sum, 0};
  for (std::size_t i = 0; i < period; ++i) {
    sums[0] ^= std::rotl(m_unrotated[i], static_cast<int>(i % 29));
    sums[1] ^= std::rotl(m_unrotated[i], static_cast<int>(i % 31));
  }
  MPI_Allreduce(MPI_IN_PLACE, sums.data(), 2, MPI_UINT32_T,
                m_kind == ChecksumKind::nersc ? MPI_SUM : MPI_BXOR, comm);
  return sums;
}

void RunningChecksum::verify(const Checksum& stated, MPI_Comm comm) const {
  const Checksum found = total(comm);
  if (found == stated) return;
  // MILC's code of 1999 and 2000 rotated signed words. In w << r | w >> (32 - r), a negative word's
  // sign fills all but the last r bits. For r = 0 some processors do that too, and others do not
  // shift.
  std::array<Checksum, 2> filling_and_not{};
  for (std::size_t i = 0; i < period; ++i) {
    const bool odd_number_of_signs = m_negative[i] >> 31 != 0;
    for (const int sum : {0, 1}) {
      const auto r = static_cast<int>(i % (sum == 0 ? 29 : 31));
      const std::uint32_t filled = UINT32_MAX << r;
      const std::uint32_t term = std::rotl(m_unrotated[i], r) ^
                                 (std::rotl(m_negative[i], r) & filled) ^
                                 (odd_number_of_signs ? filled : 0);
      filling_and_not[0][sum] ^= term;
      filling_and_not[1][sum] ^= r == 0 ? m_unrotated[i] : term;
    }
  }
  MPI_Allreduce(MPI_IN_PLACE, filling_and_not.data(), 4, MPI_UINT32_T, MPI_BXOR, comm);
  if (m_kind == ChecksumKind::milc && std::ranges::count(filling_and_not, stated) > 0) return;
  const auto text = [&](const Checksum& sums) {
    return m_kind == ChecksumKind::nersc ? hex(sums[0]) : hex(sums[0]) + ' ' + hex(sums[1]);
  };
  throw ChecksumMismatch("the checksum of the data is " + text(found) + ", but the file states " +
                         text(stated) + "; it is corrupt, unless its writer computed no checksum");
}

}  // namespace quarkos::detail
