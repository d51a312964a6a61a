#pragma once

/// \file
/// The last stage of the force: from an outer-product field to the Lie algebra.

#include <quarkos/core/su3.hpp>
#include <quarkos/field/for_each.hpp>
#include <quarkos/hisq/smearing.hpp>

namespace quarkos {
namespace detail {

/// out = factor σ TA(U O), or out += that.
template <bool Add, class Out, class Links>
struct CompleteForce {
  using Real = typename Links::real_type;

  typename Out::raw_accessor_type out;
  typename Links::raw_accessor_type links, outer;
  Real factor;
  int origin_parity;

  template <class Site>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Site& x, int mu) const {
    const auto force = traceless_antihermitian(links(x, mu) * outer(x, mu));
    decltype(out(x, mu)) sum{};
    if constexpr (Add) sum = out(x, mu);
    add_scaled(sum, factor * parity_sign<Real>(x, origin_parity), force);
    out.store(x, mu, sum);
  }
};

template <bool Add, class Out, class Links>
void complete_force(const typename Links::execution_space& exec, const Out& out, const Links& links,
                    const Links& outer, double factor) {
  const Geometry& geometry = links.lattice().geometry();
  const Work work{4 * (product_flops + 2 * scaled_sum_flops),
                  8 * record_bytes<Links> + (Add ? 8 : 4) * record_bytes<Out>};
  Tuning tuning = tuning_for(out, links);
  if (Add) tuning.restoring(out);
  for_each(exec, links, {"quarkos::hisq::complete_force", work},
           {.box = geometry.local_box(), .tasks = 4, .tile_rows = untiled},
           CompleteForce<Add, Out, Links>{
               out.raw_accessor(), links.raw_accessor(), outer.raw_accessor(),
               static_cast<typename Links::real_type>(factor), geometry.sites().origin_parity},
           tuning.restoring_if_same(out, outer));
}

}  // namespace detail

template <class Real, class Space>
void Smearing<Real, Space>::run_complete_force(const Links& force, const Links& links) {
  detail::complete_force<false>(m_exec, force, links, force, 1);
}

}  // namespace quarkos

#define QUARKOS_INSTANTIATE_COMPLETION(Real, Space) \
  template void Smearing<Real, Space>::run_complete_force(const Links&, const Links&);
