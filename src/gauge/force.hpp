#pragma once

/// \file
/// The gauge force: on a link, the weighted sum of TA(loop) over the loops that start with it.
///
/// The leaf of two steps a and b at x is TA of the sum of all loops that leave x by a and return
/// against b:
///
///     leaf(a, b) = TA( U_a(x) [ c (b −a) + Σ_ρ c (ρ b −a −ρ) ] U_b(x)† ) = −leaf(b, a)
///
/// One leaf serves both of its links. Every link has one even end, so only the even sites need
/// leaves: 28 each, which read nothing but links.

#include <quarkos/core/su3.hpp>
#include <quarkos/gauge/action.hpp>

#include "gauge/walker.hpp"

namespace quarkos {
namespace detail {

/// Leaves are numbered by plane and then by the senses of a < b. Those with b = −a, which hold only
/// rectangles, come last.
struct LeafSteps {
  static constexpr int bent_count = 24;
  static constexpr int count = 28;

  int a, b;

  KOKKOS_FORCEINLINE_FUNCTION static LeafSteps of(int leaf) {
    if (leaf >= bent_count) {
      const int a = forwards_along(leaf - bent_count);
      return {a, reversed(a)};
    }
    const int plane = leaf / 4;
    const int nu = plane < 1 ? 1 : (plane < 3 ? 2 : 3);
    return {forwards_along(plane - planes_below(nu)) + leaf / 2 % 2, forwards_along(nu) + leaf % 2};
  }

  KOKKOS_FORCEINLINE_FUNCTION bool straight() const { return b == reversed(a); }

  KOKKOS_FORCEINLINE_FUNCTION int number() const {
    if (straight()) return bent_count + axis_of(a);
    return 4 * (planes_below(axis_of(b)) + axis_of(a)) + 2 * (a % 2) + b % 2;
  }

 private:
  KOKKOS_FORCEINLINE_FUNCTION static int planes_below(int nu) { return nu * (nu - 1) / 2; }
};

template <class Links, class Leaves>
struct SumLeaves {
  using Real = typename Links::real_type;
  using Bounds = BoundsFor<Real, 3, 4>;

  Walker<typename Links::accessor_type> walker;
  typename Leaves::accessor_type leaves;
  ShapeWeights<Real> weights;

  template <class Site>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Site& x, int leaf) const {
    const LeafSteps steps = LeafSteps::of(leaf);
    const int a = steps.a;
    const int b = steps.b;
    const Site start = after(x, a);
    const Site end = after(x, b);

    decltype(walker.links(x)) between{};
    if (!steps.straight() && weights.plaquette != 0) {
      between = weights.plaquette * walker.path(start, b, reversed(a));
    }
    QUARKOS_KEEP_LOOP
    for (int rho = 0; rho < step_count; ++rho) {
      const bool flat = steps.straight() || rho == a || rho == b;
      const Real weight = flat ? weights.rectangle : weights.parallelogram;
      if (rho == reversed(a) || rho == reversed(b) || weight == 0) continue;
      const auto outward = weight * walker.path(start, rho, b, reversed(a));
      walker.with_link(after(end, rho), reversed(rho),
                       [&](const auto& link) { add_product(between, outward, link); });
    }

    const auto to_x = walker.extended(between, end, reversed(b));
    walker.with_link(x, a, [&](const auto& link) { set_product(between, link, to_x); });
    leaves.store(x, leaf, traceless_antihermitian(between));
  }
};

/// Adds to a link's momentum the leaves that hold it, at its even end.
template <class Links, class Leaves, class Momentum>
struct CollectLeaves {
  using Real = typename Links::real_type;
  using Bounds = BoundsFor<Real, 3, 4>;

  typename Links::accessor_type links;
  typename Leaves::accessor_type leaves;
  typename Momentum::accessor_type momentum;
  int leaf_count;
  int origin_parity;

  template <class Site>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Site& x, int mu) const {
    const bool odd = parity_sign<Real>(x, origin_parity) < 0;
    const Site even_end = hop(x, mu, odd ? 1 : 0);
    const int a = odd ? reversed(forwards_along(mu)) : forwards_along(mu);

    decltype(links(x)) force{};
    for (int b = 0; b < step_count; ++b) {
      const int leaf = (a < b ? LeafSteps{a, b} : LeafSteps{b, a}).number();
      if (b == a || leaf >= leaf_count) continue;
      add_scaled(force, Real(a < b ? 1 : -1), leaves(even_end, leaf));
    }
    if (odd) {
      // The same loops, started at x and run the other way.
      const auto link = operand(links, x, mu);
      force = Real{-1} * (link * force * adjoint(link));
    }
    momentum.store(x, mu, momentum(x, mu) + force);
  }
};

/// Matrix products at an even site.
template <class Real>
int leaf_products(const ShapeWeights<Real>& weights, int leaf_count) {
  return 2 * leaf_count + (weights.plaquette != 0 ? 24 : 0) +
         (weights.rectangle != 0 ? 3 * 72 : 0) + (weights.parallelogram != 0 ? 3 * 96 : 0);
}

}  // namespace detail

template <class Real, class Space>
void GaugeAction<Real, Space>::add_weighted_force(const Momentum& momentum, const Links& links,
                                                  const detail::ShapeWeights<double>& weights) {
  using detail::LeafSteps;
  using detail::record_bytes;
  if (weights.plaquette == 0 && weights.rectangle == 0 && weights.parallelogram == 0) return;
  if (!m_leaves) {
    m_leaves = detail::make_collectively<Leaves>(
        m_exec, m_lattice,
        {.border = m_lattice.border(1), .parity = Parity::even, .components = LeafSteps::count});
  }
  const Geometry& geometry = m_lattice.geometry();
  const int count = weights.rectangle != 0 ? LeafSteps::count : LeafSteps::bent_count;

  // A local link can end one site above the box. The leaves there that hold such a link stay within
  // the links' border, and the others are not used.
  const Box ends{{}, geometry.local_extents + m_lattice.border(1)};
  const Work summing{detail::leaf_products(weights, count) * detail::product_flops,
                     8 * record_bytes<Links> + count * record_bytes<Leaves>};
  detail::for_each(m_exec, links, {"quarkos::gauge::sum_leaves", summing},
                   {.box = ends, .parity = Parity::even, .tasks = count},
                   detail::SumLeaves<Links, Leaves>{
                       {detail::stencil_accessor(links)},
                       m_leaves->accessor(),
                       {static_cast<Real>(weights.plaquette), static_cast<Real>(weights.rectangle),
                        static_cast<Real>(weights.parallelogram)}});

  const Work collecting{
      4 * detail::product_flops + count * detail::scaled_sum_flops / 2,
      2 * record_bytes<Links> + count * record_bytes<Leaves> / 2 + 8 * record_bytes<Momentum>};
  detail::for_each(m_exec, links, {"quarkos::gauge::collect_leaves", collecting},
                   {.box = geometry.local_box(), .tasks = 4, .backwards = true},
                   detail::CollectLeaves<Links, Leaves, Momentum>{
                       links.accessor(), m_leaves->accessor(), momentum.accessor(), count,
                       geometry.sites().origin_parity});
}

}  // namespace quarkos

#define QUARKOS_INSTANTIATE_GAUGE_FORCE(Real, Space)                                        \
  template void GaugeAction<Real, Space>::add_weighted_force(const Momentum&, const Links&, \
                                                             const detail::ShapeWeights<double>&);
