#pragma once

#include <quarkos/dirac/staggered.hpp>

#include "dirac/link_reader.hpp"

namespace quarkos {
namespace detail {

/// out = a D in + b addend
template <class Precision>
struct StaggeredHops {
  using Real = typename UnitInterval<Precision>::Real;
  using Bounds = BoundsFor<Real, 4, 4>;
  using OtherBounds =
      std::conditional_t<std::is_same_v<Precision, Half>, BoundsFor<Real, 5, 5>, Bounds>;
  static constexpr bool unchecked = true;

  Real a;
  Real b;

  template <class X, class Vector, class In, class OneHop, class... ThreeHop>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const X& x, int source, const Vector& out,
                                              const In& in, const Vector& addend,
                                              const OneHop& one_hop,
                                              const ThreeHop&... three_hop) const {
    decltype(out(x)) forward{};
    decltype(out(x)) backward{};
    QUARKOS_UNROLL
    for (int mu = 0; mu < 4; ++mu) {
      add_hops<1>(forward, backward, x, mu, source, in, one_hop);
      (add_hops<3>(forward, backward, x, mu, source, in, three_hop), ...);
    }
    auto sum = a * (forward - backward);
    if (b != 0) add_scaled(sum, b, read_local(addend, x, source));
    write_local(out, x, source, sum);
  }

  template <int Steps, class Sum, class X, class In, class Links>
  KOKKOS_FORCEINLINE_FUNCTION static void add_hops(Sum& forward, Sum& backward, const X& x, int mu,
                                                   int source, const In& in, const Links& links) {
    add_product(forward, links.template towards<Steps>(x, mu), in.neighbor(x, mu, Steps, source));
    add_product(backward, links.template towards<-Steps>(x, mu),
                in.neighbor(x, mu, -Steps, source));
  }
};

}  // namespace detail

template <class Space, class Precision, class... Formats>
void StaggeredOperator<Space, Precision, Formats...>::apply_and_add(const Vector& out, double a,
                                                                    const Vector& in, double b,
                                                                    const Vector& addend,
                                                                    Parity parity) {
  const char* call = "StaggeredDslash::apply";
  detail::require_sites(call, lattice(), out, parity);
  detail::require_sites(call, lattice(), in, opposite(parity));
  detail::require_sites(call, lattice(), addend, parity);
  detail::require_same_components(call, out, in);
  detail::require_same_components(call, out, addend);

  const double sources = out.components();
  const Work work{8 * sizeof...(Formats) * sources * detail::product_flops / 3,
                  8 * (detail::record_bytes<LinkField<Formats, Space>> + ...) +
                      (b == 0 ? 2 : 3) * sources * detail::record_bytes<Vector>};
  using Real = typename Vector::real_type;
  std::apply(
      [&](const detail::OperatorLinks<Formats, Space>&... links) {
        for_each_site(m_exec,
                      Loop("quarkos::staggered", work)
                          .with_overlap(m_options.overlap)
                          .with_key("depth", reach),
                      detail::operator_domain<ExecutionSpace<Space>>(out, parity), write(out),
                      read(in, detail::hops_to(parity, reach)), read(addend, in_place),
                      detail::ReadLinks<Formats, Space>{links}...,
                      detail::StaggeredHops<Precision>{static_cast<Real>(a), static_cast<Real>(b)});
      },
      m_links);
}

}  // namespace quarkos
