#pragma once

#include <quarkos/dirac/staggered.hpp>
#include <quarkos/halo/detail/kept_halo.hpp>

#include "dirac/link_reader.hpp"
#include "dirac/star.hpp"

namespace quarkos {
namespace detail {

/// The sources that share each load of a link. A host needs 32 registers for three.
template <class Vector>
inline constexpr int sources_together = std::is_floating_point_v<typename Vector::stored_type> &&
                                                (!is_host<typename Vector::execution_space> ||
                                                 QUARKOS_SIMD_BYTES == 64)
                                            ? 3
                                            : 1;

/// out = a D in + b addend, for `Together` sources in each task.
template <class Vector, class Precision, int Together>
struct StaggeredHops {
  using Real = typename Vector::real_type;
  using Bounds = BoundsFor<Real, Together == 1 ? 4 : 3, 4>;
  using OtherBounds = std::conditional_t<std::is_same_v<Precision, Half> && Together == 1,
                                         BoundsFor<Real, 5, 5>, Bounds>;
  static constexpr bool unchecked = true;
  static constexpr bool has_units =
      std::is_same_v<Precision, Half> && decltype(Vector::raw_accessor_type::storage)::has_packs;

  Real a;  ///< times the unit of the links of one hop
  Real b;
  Real long_unit;  ///< over that unit
  StarMap<typename Vector::stored_type> map;

  template <class X, class Out, class In, class OneHop, class... ThreeHop>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const X& x, int task, const Out& out, const In& in,
                                              const Out& addend, const OneHop& one_hop,
                                              const ThreeHop&... three_hop) const {
    const Sources sources{task * Together, out.storage.components - task * Together};
    const Star<Vector, Together, 2 + 2 * sizeof...(ThreeHop), X, In> star(map, x, in, sources);
    if constexpr (decltype(star)::looks_ahead) star.fetch_local(out, x);
    decltype(out(x)) sums[Together]{};
    if constexpr (sizeof...(ThreeHop) == 0) {
      subtract_from_hops<1>(sums, x, star, one_hop);
    } else if constexpr (!has_units) {
      subtract_from_hops<1, 3>(sums, x, star, one_hop, three_hop...);
    } else {
      subtract_from_hops<3>(sums, x, star, three_hop...);
      scale(sums, -long_unit);
      subtract_from_hops<1>(sums, x, star, one_hop);
    }

    QUARKOS_UNROLL
    for (int n = 0; n < Together; ++n) {
      if (n > 0 && n >= sources.count) break;
      auto sum = a * sums[n];
      if (b != 0) add_scaled(sum, b, read_local(addend, x, sources.first + n));
      write_local(out, x, sources.first + n, sum);
    }
  }

  template <class Sum>
  KOKKOS_FORCEINLINE_FUNCTION static void scale(Sum (&sums)[Together], Real factor) {
    QUARKOS_UNROLL
    for (Sum& sum : sums) sum = factor * sum;
  }

  /// sums = forward hops − (backward hops + sums)
  template <int... Steps, class Sum, class X, class Vectors, class... Links>
  KOKKOS_FORCEINLINE_FUNCTION static void subtract_from_hops(Sum (&sums)[Together], const X& x,
                                                             const Vectors& star,
                                                             const Links&... links) {
    QUARKOS_UNROLL_ON_GPU
    for (int mu = 0; mu < 4; ++mu) (add_hop<-Steps>(sums, x, mu, star, links), ...);
    scale(sums, -1);
    QUARKOS_UNROLL_ON_GPU
    for (int mu = 0; mu < 4; ++mu) (add_hop<Steps>(sums, x, mu, star, links), ...);
  }

  /// A column of the link at a time, which leaves the registers to the sums.
  template <int Steps, class Sum, class X, class Vectors, class Links>
  KOKKOS_FORCEINLINE_FUNCTION static void add_hop(Sum (&sums)[Together], const X& x, int mu,
                                                  const Vectors& star, const Links& links) {
    const auto link = links.template streamed_towards<Steps>(x, mu);
    constexpr bool adjoined = decltype(link)::adjoined;
    const typename Vectors::template Ray<Steps> ray{star, mu};
    decltype(ray.vector(0)) vectors[Together];
    QUARKOS_UNROLL
    for (int n = 0; n < Together; ++n) vectors[n] = ray.vector(n);
    QUARKOS_UNROLL
    for (int column = 0; column < 3; ++column) {
      if constexpr (Vectors::looks_ahead) pace_prefetches();
      if constexpr (requires { link.fetch_ahead(column); }) link.fetch_ahead(column);
      if constexpr (Vectors::looks_ahead) ray.fetch_ahead(column);
      Complex<typename Sum::Number> entries[Together];
      QUARKOS_UNROLL
      for (int n = 0; n < Together; ++n) entries[n] = vectors[n][column];
      QUARKOS_UNROLL
      for (int row = 0; row < 3; ++row) {
        const auto u = adjoined ? link.stored()(column, row) : link.stored()(row, column);
        QUARKOS_UNROLL
        for (int n = 0; n < Together; ++n) add_product<adjoined>(sums[n][row], u, entries[n]);
      }
    }
  }
};

}  // namespace detail

template <class Space, class Precision, class... Formats>
template <class F>
void StaggeredOperator<Space, Precision, Formats...>::run(const F& out, double a, const F& in,
                                                          double b, const F& addend,
                                                          Parity parity) {
  const char* call = "StaggeredDslash::apply";
  detail::require_sites(call, lattice(), out, parity);
  detail::require_sites(call, lattice(), in, opposite(parity));
  detail::require_sites(call, lattice(), addend, parity);
  detail::require_same_components(call, out, in);
  detail::require_same_components(call, out, addend);

  const int sources = out.components();
  const Work work{8 * sizeof...(Formats) * sources * detail::product_flops / 3,
                  8 * (detail::record_bytes<typename Links<Formats>::Links> + ...) +
                      (b == 0 ? 2 : 3) * sources * detail::record_bytes<F>};
  const Loop loop =
      Loop("quarkos::staggered", work).with_overlap(m_options.overlap).with_key("depth", reach);
  // The table has the slots of one halo, so the loop is given that one.
  auto neighbors = read(in, detail::hops_to(parity, reach));
  neighbors.own_halo =
      &detail::kept_halo(m_exec, in, detail::ghosts_for(in.lattice(), neighbors.reach));
  const auto stars = detail::StarTable<F>::kept(
      in, detail::HaloInternals::exchange(*neighbors.own_halo), 2 * sizeof...(Formats));
  const double unit = std::get<0>(m_links).unit();
  const double long_unit = std::get<sizeof...(Formats) - 1>(m_links).unit();
  using Real = typename F::real_type;
  const auto run_with = [&](auto together, const Links<Formats>&... links) {
    constexpr int count = decltype(together)::value;
    auto domain = detail::operator_domain<ExecutionSpace<Space>>(out, parity);
    domain.sweep.tasks = detail::divide_up(sources, count);
    for_each_site(m_exec, loop, domain, write(out), neighbors, read(addend, in_place),
                  detail::ReadLinks<detail::StaggeredFormat<Formats, Space>, Space>{links}...,
                  detail::StaggeredHops<F, Precision, count>{
                      static_cast<Real>(a * unit), static_cast<Real>(b),
                      static_cast<Real>(long_unit / unit), stars});
  };
  std::apply(
      [&](const Links<Formats>&... links) {
        if (sources == 1) return run_with(std::integral_constant<int, 1>(), links...);
        run_with(std::integral_constant<int, detail::sources_together<F>>(), links...);
      },
      m_links);
}

}  // namespace quarkos
