#pragma once

#include <quarkos/dirac/staggered.hpp>
#include <quarkos/field/for_each.hpp>

#include "dirac/formats.hpp"
#include "dirac/link_reader.hpp"

namespace quarkos {
namespace detail {

struct NoLinks {};

/// out = a D in + b addend
template <class Vector, class In, class OneHop, class ThreeHop = NoLinks>
struct StaggeredHops {
  using Real = typename Vector::Real;
  using Bounds = BoundsFor<Real, 4, 4>;
  using OtherBounds =
      std::conditional_t<std::is_integral_v<std::remove_pointer_t<decltype(Vector::storage.data)>>,
                         BoundsFor<Real, 5, 5>, Bounds>;  // for half precision

  Vector out;
  Real a;
  In in;
  Real b;
  Vector addend;
  OneHop one_hop;
  ThreeHop three_hop{};

  template <class Site>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Site& x, int source) const {
    decltype(out(x)) forward{};
    decltype(out(x)) backward{};
    QUARKOS_UNROLL
    for (int mu = 0; mu < 4; ++mu) {
      add_product(forward, one_hop.template towards<1>(x, mu), in.neighbor(x, mu, 1, source));
      add_product(backward, one_hop.template towards<-1>(x, mu), in.neighbor(x, mu, -1, source));
      if constexpr (!std::is_same_v<ThreeHop, NoLinks>) {
        add_product(forward, three_hop.template towards<3>(x, mu), in.neighbor(x, mu, 3, source));
        add_product(backward, three_hop.template towards<-3>(x, mu),
                    in.neighbor(x, mu, -3, source));
      }
    }
    auto sum = a * (forward - backward);
    if (b != 0) add_scaled(sum, b, read_local(addend, x, source));
    write_local(out, x, source, sum);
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
  if (parity == Parity::both) detail::require_distinct(call, out, in);

  const double sources = out.components();
  const Work work{8 * sizeof...(Formats) * sources * detail::product_flops / 3,
                  8 * (detail::record_bytes<LinkField<Formats, Space>> + ...) +
                      (b == 0 ? 2 : 3) * sources * detail::record_bytes<Vector>};
  const detail::Stencil stencil = detail::dirac_stencil<ExecutionSpace<Space>>(
      {"quarkos::staggered", work}, out, parity, reach, m_options);
  detail::Tuning tuning = detail::tuning_for(out).with("depth", reach);
  (tuning.with("link_reals", LinkField<Formats, Space>::record_size), ...);
  if (b != 0) tuning.restoring_if_same(out, addend);
  using Real = typename Vector::real_type;
  detail::run_stencil<true>(
      m_exec, stencil, tuning, out, in, m_halos.of(in, opposite(parity)), {},
      [&](const auto& source) {
        using Kernel = detail::StaggeredHops<typename Vector::raw_accessor_type,
                                             std::decay_t<decltype(source)>,
                                             detail::LinkReader<Formats, Space>...>;
        return std::apply(
            [&](const auto&... links) {
              return Kernel{
                  out.raw_accessor(),   static_cast<Real>(a),  source,
                  static_cast<Real>(b), addend.raw_accessor(), detail::LinkReader(links)...};
            },
            m_links);
      });
}

}  // namespace quarkos

#define QUARKOS_INSTANTIATE_STAGGERED(Precision, Reals, Space) \
  template class StaggeredOperator<Space, Precision, Precision, detail::FormatOf<Precision, Reals>>;
#define QUARKOS_INSTANTIATE_NAIVE_STAGGERED(Precision, Reals, Space) \
  template class StaggeredOperator<Space, Precision, detail::FormatOf<Precision, Reals>>;
