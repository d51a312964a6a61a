#pragma once

#include <quarkos/dirac/detail/links.hpp>
#include <quarkos/kernel/for_each.hpp>

#include "kernel/operand.hpp"

namespace quarkos::detail {

/// Packs of links in Half, as the integers that count their `step`s.
template <bool Adjoined>
struct UnscaledLink {
  static constexpr bool adjoined = Adjoined;

  RecordEntries<kind::Links, Pack<std::int16_t>> integers;
  Pack<float> step;

  KOKKOS_FORCEINLINE_FUNCTION const auto& stored() const { return integers; }
};

/// A vector's entry, with the factor that the link's entries lack.
template <class Link, class Entry>
KOKKOS_FORCEINLINE_FUNCTION Entry scaled_for(const Link& /*link*/, const Entry& entry) {
  return entry;
}
template <bool Adjoined, class Entry>
KOKKOS_FORCEINLINE_FUNCTION Entry scaled_for(const UnscaledLink<Adjoined>& link,
                                             const Entry& entry) {
  return link.step * entry;
}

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

  /// The same for a product with few vectors, where it is cheaper to scale those.
  template <int Steps, class Site>
  KOKKOS_FORCEINLINE_FUNCTION auto unscaled_towards(const Site& x, int mu) const {
    if constexpr (std::is_same_v<Format, Half> && std::is_same_v<Site, SitePack<float>>) {
      const auto* packs =
          (Steps > 0 ? m_forward : m_backward).storage.find(step_from(x, mu, 0), mu, nullptr);
      return UnscaledLink<(Steps < 0)>{{packs}, Codec<kind::Links, Half>::step_of(packs)};
    } else {
      return towards<Steps>(x, mu);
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
