#pragma once

/// \file
/// The kernels of the gauge force. Those for the leaves run on the even sites.

#include <quarkos/field/for_each.hpp>
#include <quarkos/gauge/action.hpp>
#include <quarkos/gauge/staple.hpp>

#include "gauge/clover.hpp"

namespace quarkos {
namespace detail {

/// A host thread keeps a site's petals in its first-level cache.
template <class Links, class Leaves>
struct PetalsAndLeaves {
  Clover<Links, Leaves> clover;

  template <class Site>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Site& x, int /*task*/) const {
    decltype(clover.walker.links(x)) petals[Petal::count];
    for (int number = 0; number < Petal::count; ++number) {
      clover.set_petal(petals[number], x, number);
    }
    for (int number = 0; number < Petal::count; ++number) {
      clover.store_leaves(x, number, [&](Petal steps, const auto& use) {
        const auto& petal = petals[steps.number()];
        if (steps.flipped()) {
          use(adjoint(petal));
        } else {
          use(petal);
        }
      });
    }
  }
};

/// A GPU thread has room for a few matrices, so there the petals go through a field.
template <class Links, class Leaves, class Petals>
struct StorePetals {
  using Bounds = BoundsFor<typename Links::real_type, 3, 4>;
  Clover<Links, Leaves> clover;
  typename Petals::raw_accessor_type petals;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Coords& x, int number) const {
    decltype(petals(x)) petal;
    clover.set_petal(petal, x, number);
    petals.store(x, number, petal);
  }
};

template <class Links, class Leaves, class Petals>
struct StoreLeaves {
  using Bounds = BoundsFor<typename Links::real_type, 3, 4>;
  Clover<Links, Leaves> clover;
  typename Petals::raw_accessor_type petals;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Coords& x, int number) const {
    clover.store_leaves(x, number, [&](Petal steps, const auto& use) {
      use(operand(petals, x, steps.number(), steps.flipped()));
    });
  }
};

/// Adds to a link's momentum the twelve leaves that act on it at its odd end.
template <class Links, class Leaves, class Momentum>
struct CollectLeaves {
  using Real = typename Links::real_type;
  using Bounds = BoundsFor<Real, 3, 4>;

  typename Links::raw_accessor_type links;
  typename Leaves::raw_accessor_type leaves;
  typename Momentum::raw_accessor_type momentum;
  int origin_parity;

  template <class Site>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Site& x, int mu) const {
    const bool even = parity_sign<Real>(x, origin_parity) > 0;
    const Site odd_end = hop(x, mu, even ? 1 : 0);
    const Site even_end = hop(x, mu, even ? 0 : 1);
    const int step = even ? reversed(forwards_along(mu)) : forwards_along(mu);

    decltype(leaves(x)) sum{};
    for (int a = 0; a < step_count; ++a) {
      if (axis_of(a) == mu) continue;
      sum = sum + operand(leaves, after(odd_end, reversed(a)), Petal{a, step}.leaf()) -
            operand(leaves, even_end, Petal{reversed(step), a}.leaf());
    }
    auto force = matrix_of(sum);
    if (even) {
      // The same loops, started at x and run the other way.
      const auto link = operand(links, x, mu);
      force = Real{-1} * (link * force * adjoint(link));
    }
    momentum.store(x, mu, momentum(x, mu) + force);
  }
};

/// With plaquettes alone there is nothing to share, and no need for scratch.
template <class Links, class Momentum>
struct PlaquetteForce {
  using Real = typename Links::real_type;
  using Bounds = BoundsFor<Real, 3, 4>;

  typename Links::raw_accessor_type links;
  typename Momentum::raw_accessor_type momentum;
  Real weight;

  template <class Site>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Site& x, int mu) const {
    const auto link = [&](const Site& y, int nu) { return operand(links, y, nu); };
    const auto along = [&](const Site& y) { return operand(links, y, mu); };
    decltype(links(x)) staples{};
    QUARKOS_KEEP_LOOP
    for (int nu = 0; nu < 4; ++nu) {
      if (nu != mu) add_staples(staples, link, along, x, mu, nu);
    }
    auto sum = momentum(x, mu);
    add_scaled(sum, weight, traceless_antihermitian(along(x) * adjoint(staples)));
    momentum.store(x, mu, sum);
  }
};

}  // namespace detail

template <class Real, class Space>
void GaugeAction<Real, Space>::fill_leaves(const Links& links,
                                           const detail::ShapeWeights<double>& weights) {
  using detail::Petal;
  using detail::record_bytes;
  const Coords margin = m_lattice.border(1);
  const auto on_even_sites = [&](int components) {
    return FieldOptions{.border = margin, .parity = Parity::even, .components = components};
  };
  if (!m_leaves) {
    m_leaves =
        detail::make_collectively<Leaves>(m_exec, m_lattice, on_even_sites(2 * Petal::count));
  }
  const detail::Clover<Links, Leaves> clover{
      {detail::stencil_accessor(links)},
      m_leaves->raw_accessor(),
      {static_cast<Real>(weights.plaquette), static_cast<Real>(weights.rectangle),
       static_cast<Real>(weights.parallelogram)}};
  detail::Sweep sweep{m_lattice.geometry().local_box().grown(margin), Parity::even};
  constexpr double link_bytes = 8 * record_bytes<Links>;
  constexpr double leaf_bytes = 2 * Petal::count * record_bytes<Leaves>;
  const detail::Tuning tuning = detail::tuning_for(links)
                                    .with("rectangles", weights.rectangle != 0 ? 1 : 0)
                                    .with("parallelograms", weights.parallelogram != 0 ? 1 : 0);

  if constexpr (Links::raw_accessor_type::template holds_packs_of<Real>) {
    const Work work{clover.petal_flops + clover.leaf_flops(), link_bytes + leaf_bytes};
    detail::for_each(m_exec, links, {"quarkos::gauge::petals_and_leaves", work}, sweep,
                     detail::PetalsAndLeaves<Links, Leaves>{clover}, tuning);
  } else {
    if (!m_petals) {
      m_petals = detail::make_collectively<Petals>(m_exec, m_lattice, on_even_sites(Petal::count));
    }
    constexpr double petal_bytes = Petal::count * record_bytes<Petals>;
    sweep.tasks = Petal::count;
    detail::for_each(
        m_exec, links, {"quarkos::gauge::petals", {clover.petal_flops, link_bytes + petal_bytes}},
        sweep, detail::StorePetals<Links, Leaves, Petals>{clover, m_petals->raw_accessor()},
        tuning);
    sweep.backwards = true;
    const Work work{clover.leaf_flops(), link_bytes + petal_bytes + leaf_bytes};
    detail::for_each(m_exec, links, {"quarkos::gauge::leaves", work}, sweep,
                     detail::StoreLeaves<Links, Leaves, Petals>{clover, m_petals->raw_accessor()},
                     tuning);
  }
}

template <class Real, class Space>
void GaugeAction<Real, Space>::add_weighted_force(const Momentum& momentum, const Links& links,
                                                  const detail::ShapeWeights<double>& weights) {
  using detail::product_flops;
  using detail::record_bytes;
  const Geometry& geometry = m_lattice.geometry();
  const detail::Sweep all_links{.box = geometry.local_box(), .tasks = 4};
  const detail::Tuning tuning = detail::tuning_for(links).restoring(momentum);

  if (weights.rectangle != 0 || weights.parallelogram != 0) {
    fill_leaves(links, weights);
    const Work work{
        4 * product_flops + 48 * Leaves::record_size,
        2 * record_bytes<Links> + 24 * record_bytes<Leaves> + 8 * record_bytes<Momentum>};
    detail::for_each(m_exec, links, {"quarkos::gauge::collect_leaves", work}, all_links,
                     detail::CollectLeaves<Links, Leaves, Momentum>{
                         links.raw_accessor(), m_leaves->raw_accessor(), momentum.raw_accessor(),
                         geometry.sites().origin_parity},
                     tuning);
  } else if (weights.plaquette != 0) {
    const Work work{4 * 13 * product_flops, 4 * record_bytes<Links> + 8 * record_bytes<Momentum>};
    detail::for_each(m_exec, links, {"quarkos::gauge::plaquette_force", work}, all_links,
                     detail::PlaquetteForce<Links, Momentum>{detail::stencil_accessor(links),
                                                             momentum.raw_accessor(),
                                                             static_cast<Real>(weights.plaquette)},
                     tuning);
  }
}

}  // namespace quarkos

#define QUARKOS_INSTANTIATE_GAUGE_FORCE(Real, Space)                                        \
  template void GaugeAction<Real, Space>::add_weighted_force(const Momentum&, const Links&, \
                                                             const detail::ShapeWeights<double>&);
