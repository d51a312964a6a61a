#include "io/checksum.hpp"

#include <zlib.h>

#include <algorithm>
#include <bit>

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
        m_unrotated[phase + i] ^= element_at<std::uint32_t>(sites, done + i);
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

}  // namespace quarkos::detail
