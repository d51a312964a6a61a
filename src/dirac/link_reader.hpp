#pragma once

#include <quarkos/dirac/detail/links.hpp>
#include <quarkos/kernel/for_each.hpp>

#include "kernel/operand.hpp"

namespace quarkos::detail {

/// A link that is read an entry at a time.
template <class Stored, bool Adjoined>
struct LinkEntries {
  static constexpr bool adjoined = Adjoined;

  RecordEntries<kind::Links, Stored> entries;

  KOKKOS_FORCEINLINE_FUNCTION const auto& stored() const { return entries; }

  /// Asks for one third of a later link.
  KOKKOS_FORCEINLINE_FUNCTION void fetch_ahead(int third) const {
    constexpr int packs = kind::Links::reals / 3;
    constexpr std::int64_t bytes = packs * sizeof(Stored);
    constexpr std::int64_t bytes_ahead = 3072;  // less leaves a core waiting for main memory
    prefetch<bytes, Cache::first>(entries.stored + third * packs,
                                  3 * divide_up(bytes_ahead, 3 * bytes));
  }
};

/// What a kernel gets of OperatorLinks.
template <class Format, class Space>
class LinkReader {
  using Accessor = typename LinkField<Format, Space>::raw_accessor_type;

 public:
  explicit LinkReader(const OperatorLinks<Format, Space>& links)
      : m_forward(links.forward().raw_accessor()), m_backward(links.backward().raw_accessor()) {}

  /// The link that carries a vector to the local site x from `Steps` further along μ.
  template <int Steps>
  KOKKOS_FORCEINLINE_FUNCTION auto towards(const Coords& x, int mu) const {
    // Links would push the vectors, which all neighbours read, out of the cache.
    const auto site = step_from(x, mu, Steps > 0 ? 0 : Steps);
    const auto at = m_forward.storage.place(site, mu);
    decltype(m_forward.storage.load(x, mu)) record;
    WarpLayout::load<LinkField<Format, Space>::lanes, /*Once=*/true>(record, at.block, at.lane);
    auto link = m_forward.codec.decode(record, Coords(site), mu);
    adjoin_if(Steps < 0, link);
    return link;
  }

  template <int Steps, class Real>
  KOKKOS_FORCEINLINE_FUNCTION auto towards(const SitePack<Real>& x, int mu) const {
    return WhereItLies<ColorMatrix<Pack<Real>>, (Steps < 0)>(Steps > 0 ? m_forward : m_backward,
                                                             step_from(x, mu, 0), mu,
                                                             hop(x, mu, Steps > 0 ? 0 : Steps));
  }

  /// The same for a kernel that keeps its sums in registers, and so must make no call.
  template <int Steps, class Site>
  KOKKOS_FORCEINLINE_FUNCTION auto streamed_towards(const Site& x, int mu) const {
    if constexpr (decltype(m_forward.codec)::restricted || std::is_same_v<Site, Coords>) {
      return towards<Steps>(x, mu);
    } else {
      const auto& storage = (Steps > 0 ? m_forward : m_backward).storage;
      const auto* packs = storage.packs_of(storage.map.place_of(x), mu);
      return LinkEntries<std::remove_cvref_t<decltype(*packs)>, (Steps < 0)>{{packs}};
    }
  }

 private:
  Accessor m_forward;
  Accessor m_backward;
};

/// The declaration that hands it over.
template <class Format, class Space>
struct ReadLinks {
  using field_type = LinkField<Format, Space>;
  static constexpr bool fetches = false;

  const OperatorLinks<Format, Space>& links;

  void describe(const char* /*call*/, std::vector<Use>& uses) const {
    uses.push_back(use_of(links.forward(), Role::read_border));
  }

  struct Bound : NoGhosts {
    Bound(const ReadLinks& declared, const Call<ExecutionSpace<Space>>& /*call*/)
        : links(declared.links) {}

    template <bool Checked, bool WithGhosts>
    LinkReader<Format, Space> hand() const {
      return LinkReader<Format, Space>(links);
    }

    const OperatorLinks<Format, Space>& links;
  };
};

}  // namespace quarkos::detail
