#pragma once

#include <cmath>

#include <quarkos/field/for_each.hpp>
#include <quarkos/gauge/momentum.hpp>

#include "gauge/exponential.hpp"

namespace quarkos {
namespace detail {

template <class Links, class Momentum>
struct UpdateLinks {
  using Real = typename Links::real_type;
  using Bounds = BoundsFor<Real, 3, 4>;

  typename Links::raw_accessor_type links;
  typename Momentum::raw_accessor_type momentum;
  Real step;

  template <class Site>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Site& x, int mu) const {
    const auto exponent = step * traceless_antihermitian(momentum(x, mu));
    const auto size = norm2(exponent);
    auto change = series_exp_minus_one(exponent);
    for_each_lane(x, [&](int lane, const Coords& /*y*/) {
      if (get_lane(size, lane) > static_cast<Real>(series_norm2_limit)) {
        set_lane(change, lane, squared_exp_minus_one(convert<double>(get_lane(exponent, lane))));
      }
    });
    const auto link = links(x, mu);
    links.store(x, mu, link + change * link);
  }
};

}  // namespace detail

template <DoubleOrFloat Real, class Space>
void update_links(const ExecutionSpace<Space>& exec, const LinkField<Real, Space>& links,
                  const MomentumField<Real, Space>& momentum, double step) {
  using Links = LinkField<Real, Space>;
  using Momentum = MomentumField<Real, Space>;
  const Lattice& lattice = links.lattice();
  detail::require_sites("update_links", lattice, links);
  detail::require_sites("update_links", lattice, momentum);
  detail::require(std::isfinite(static_cast<Real>(step)), "update_links: the step is ", step,
                  " but must be finite");
  const Work work{4 * 5 * detail::product_flops,
                  8 * detail::record_bytes<Links> + 4 * detail::record_bytes<Momentum>};
  detail::for_each(exec, links, {"quarkos::update_links", work},
                   {.box = lattice.geometry().local_box(), .tasks = 4},
                   detail::UpdateLinks<Links, Momentum>{
                       links.raw_accessor(), momentum.raw_accessor(), static_cast<Real>(step)});
}

}  // namespace quarkos

#define QUARKOS_INSTANTIATE_LINK_UPDATE(Real, Space)                                      \
  template void update_links(const ExecutionSpace<Space>&, const LinkField<Real, Space>&, \
                             const MomentumField<Real, Space>&, double);
