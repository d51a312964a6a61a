#pragma once

#include <quarkos/dirac/staggered.hpp>

#include "dirac/formats.hpp"
#include "field/in_place.hpp"

namespace quarkos::detail {

struct NoLinks {};

/// out = a D in + b addend
template <class Vector, class In, class OneHop, class ThreeHop = NoLinks>
struct StaggeredHops {
  using Real = typename Vector::Real;
  using Bounds = BoundsFor<Real, 4, 6>;

  Vector out;
  Real a;
  In in;
  Real b;
  Vector addend;
  OneHop one_hop;
  ThreeHop three_hop = {};

  template <class Site>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Site& x, int source) const {
    decltype(out(x)) forward{};
    decltype(out(x)) backward{};
    const auto add_hops = [&](const auto& links, int mu, int steps) {
      add_product(forward, operand(links, x, mu), in.neighbor(x, mu, steps, source));
      add_product(backward, operand(links, hop(x, mu, -steps), mu, Known<true>{}),
                  in.neighbor(x, mu, -steps, source));
    };
    QUARKOS_UNROLL
    for (int mu = 0; mu < 4; ++mu) {
      add_hops(one_hop, mu, 1);
      if constexpr (!std::is_same_v<ThreeHop, NoLinks>) add_hops(three_hop, mu, 3);
    }
    auto sum = a * (forward - backward);
    if (b != 0) add_scaled(sum, b, addend(x, source));
    out.store(x, source, sum);
  }
};

template <class Space, class Precision, class... Formats>
void StaggeredPlan<Space, Precision, Formats...>::apply_and_add(const Vector& out, double a,
                                                                const Vector& in, double b,
                                                                const Vector& addend,
                                                                Parity parity) {
  const char* call = "StaggeredDslash::apply";
  require_sites(call, lattice(), out, parity);
  require_sites(call, lattice(), in, opposite(parity));
  require_sites(call, lattice(), addend, parity);
  require_same_components(call, out, in);
  require_same_components(call, out, addend);
  if (parity == Parity::both) require_distinct(call, out, in);

  const double sources = out.components();
  const Work work{8 * sizeof...(Formats) * sources * product_flops / 3,
                  8 * (record_bytes<LinkField<Formats, Space>> + ...) +
                      (b == 0 ? 2 : 3) * sources * record_bytes<Vector>};
  const Geometry& geometry = lattice().geometry();
  const Stencil stencil{{"quarkos::staggered", work},
                        {geometry.local_box(), parity, out.components()},
                        geometry.interior(lattice().border(reach)).box,
                        m_options.overlap};
  using Real = typename Vector::real_type;
  run_stencil<true>(
      m_exec, stencil, out, in, m_halos.of(in, opposite(parity)), {}, [&](const auto& source) {
        using Kernel = StaggeredHops<typename Vector::accessor_type, std::decay_t<decltype(source)>,
                                     typename LinkField<Formats, Space>::accessor_type...>;
        return std::apply(
            [&](const auto&... links) {
              return Kernel{
                  out.accessor(),       static_cast<Real>(a), source,
                  static_cast<Real>(b), addend.accessor(),    links.field().accessor()...};
            },
            m_links);
      });
}

}  // namespace quarkos::detail

#define QUARKOS_INSTANTIATE_STAGGERED(Precision, Reals, Space)      \
  template class detail::StaggeredPlan<Space, Precision, Precision, \
                                       detail::FormatOf<Precision, Reals>>;
#define QUARKOS_INSTANTIATE_NAIVE_STAGGERED(Precision, Reals, Space) \
  template class detail::StaggeredPlan<Space, Precision, detail::FormatOf<Precision, Reals>>;
