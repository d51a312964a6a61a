#include <cmath>

#include <quarkos/algebra/exponential.hpp>
#include <quarkos/gauge/momentum.hpp>
#include <quarkos/kernel/for_each.hpp>

namespace quarkos {
namespace detail {

template <class Real>
struct UpdateLinks {
  using Bounds = BoundsFor<Real, 3, 4>;
  Real step;

  template <class X, class U, class H>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const X& x, int mu, const U& u, const H& h) const {
    const auto change = expm1_su3(step * h(x, mu));
    const auto link = u(x, mu);
    u.store(x, mu, link + change * link);
  }
};

}  // namespace detail

template <DoubleOrFloat Real, class Space>
void update_links(const ExecutionSpace<Space>& exec, const LinkField<Real, Space>& links,
                  const MomentumField<Real, Space>& momentum, double step) {
  detail::require(std::isfinite(static_cast<Real>(step)), "update_links: the step is ", step,
                  " but must be finite");
  for_each_site(exec, {"quarkos::update_links", {4 * 5 * detail::product_flops}},
                all_links(links.lattice()), update(links), read(momentum),
                detail::UpdateLinks<Real>{static_cast<Real>(step)});
}

template void update_links(const unit::Exec&, const unit::Links&, const unit::Momentum&, double);

}  // namespace quarkos
