/// \file
/// The kernels of the gauge force. Those for the leaves run on the even sites.

#include <quarkos/gauge/action.hpp>
#include <quarkos/gauge/staple.hpp>
#include <quarkos/kernel/for_each.hpp>

#include "gauge/clover.hpp"

namespace quarkos {
namespace detail {

/// A host thread keeps a site's petals in its first-level cache.
template <class Real>
struct PetalsAndLeaves {
  static constexpr bool unchecked = true;
  ShapeWeights<Real> weights;

  template <class X, class Links, class Leaves>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const X& x, const Links& links,
                                              const Leaves& leaves) const {
    const Clover<Links> clover{{links}, weights};
    decltype(links(x)) petals[Petal::count];
    for (int number = 0; number < Petal::count; ++number) {
      clover.set_petal(petals[number], x, number);
    }
    for (int number = 0; number < Petal::count; ++number) {
      clover.store_leaves(leaves, x, number, [&](Petal steps, const auto& use) {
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
template <class Real>
struct StorePetals {
  using Bounds = BoundsFor<Real, 3, 4>;
  static constexpr bool unchecked = true;

  template <class Links, class Petals>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Coords& x, int number, const Links& links,
                                              const Petals& petals) const {
    decltype(petals(x)) petal;
    Clover<Links>{{links}, {}}.set_petal(petal, x, number);
    petals.store(x, number, petal);
  }
};

template <class Real>
struct StoreLeaves {
  using Bounds = BoundsFor<Real, 3, 4>;
  static constexpr bool unchecked = true;
  ShapeWeights<Real> weights;

  template <class Links, class Petals, class Leaves>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Coords& x, int number, const Links& links,
                                              const Petals& petals, const Leaves& leaves) const {
    Clover<Links>{{links}, weights}.store_leaves(
        leaves, x, number, [&](Petal steps, const auto& use) {
          use(operand(petals, x, steps.number(), steps.flipped()));
        });
  }
};

/// Adds to a link's momentum the twelve leaves that act on it at its odd end.
template <class Real>
struct CollectLeaves {
  using Bounds = BoundsFor<Real, 3, 4>;
  static constexpr bool unchecked = true;
  int origin_parity;

  template <class Site, class Links, class Leaves, class Momentum>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Site& x, int mu, const Links& links,
                                              const Leaves& leaves,
                                              const Momentum& momentum) const {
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
template <class Real>
struct PlaquetteForce {
  using Bounds = BoundsFor<Real, 3, 4>;
  static constexpr bool unchecked = true;
  Real weight;

  template <class Site, class Links, class Momentum>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Site& x, int mu, const Links& links,
                                              const Momentum& momentum) const {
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

inline constexpr FieldOptions petal_options{.parity = Parity::even, .components = Petal::count};

inline FieldOptions leaf_options(const Lattice& lattice) {
  return {.border = lattice.border(1), .parity = Parity::even, .components = 2 * Petal::count};
}

template <class Links>
inline constexpr bool keeps_petals_in_cache =
    decltype(Links::raw_accessor_type::storage)::has_packs;

inline bool needs_leaves(const ShapeWeights<double>& weights) {
  return weights.rectangle != 0 || weights.parallelogram != 0;
}

}  // namespace detail

template <class Real, class Space>
std::size_t GaugeAction<Real, Space>::force_bytes(const Weights& weights) const {
  if (!needs_leaves(weights)) return 0;
  const std::size_t petals = m_scratch.template size_of_field<Petals>(detail::petal_options);
  return m_scratch.template size_of_field<Leaves>(detail::leaf_options(m_lattice)) +
         (detail::keeps_petals_in_cache<Links> ? 0 : petals);
}

template <class Real, class Space>
typename GaugeAction<Real, Space>::Leaves GaugeAction<Real, Space>::leaves_of(
    Frame& frame, const Links& links, const Weights& weights) {
  using detail::Petal;
  auto leaves = frame.template field<Leaves>(detail::leaf_options(m_lattice));
  const detail::ShapeWeights<Real> rounded{static_cast<Real>(weights.plaquette),
                                           static_cast<Real>(weights.rectangle),
                                           static_cast<Real>(weights.parallelogram)};
  const double petal_flops = Petal::count * 3 * detail::product_flops;
  const double leaf_flops =
      Petal::count * (weights.parallelogram != 0 ? 10 : 6) * detail::product_flops;
  const auto loop = [&](const char* name, double flops) {
    return Loop(name, {flops})
        .with_key("rectangles", weights.rectangle != 0 ? 1 : 0)
        .with_key("parallelograms", weights.parallelogram != 0 ? 1 : 0);
  };
  const auto around = read(links, reach(1, Corners::diagonal), from_border);
  detail::Sweep sweep{m_lattice.geometry().local_box(), Parity::even};

  if constexpr (detail::keeps_petals_in_cache<Links>) {
    for_each_site(m_exec, loop("quarkos::gauge::petals_and_leaves", petal_flops + leaf_flops),
                  Domain<false>{m_lattice, sweep}, around, write(leaves),
                  detail::PetalsAndLeaves<Real>{rounded});
  } else {
    const auto petals = frame.template field<Petals>(detail::petal_options);
    sweep.tasks = Petal::count;
    for_each_site(m_exec, loop("quarkos::gauge::petals", petal_flops),
                  Domain<true>{m_lattice, sweep}, around, write(petals),
                  detail::StorePetals<Real>{});
    sweep.backwards = true;
    for_each_site(m_exec, loop("quarkos::gauge::leaves", leaf_flops),
                  Domain<true>{m_lattice, sweep}, around, read(petals), write(leaves),
                  detail::StoreLeaves<Real>{rounded});
  }
  detail::kept_partial_halo(m_exec, leaves, 0, Corners::diagonal, detail::leaves_across)
      .exchange(leaves);
  return leaves;
}

template <class Real, class Space>
void GaugeAction<Real, Space>::add_weighted_force(Frame& frame, const Momentum& momentum,
                                                  const Links& links, const Weights& weights) {
  using detail::product_flops;
  using detail::record_bytes;
  if (needs_leaves(weights)) {
    const Leaves leaves = leaves_of(frame, links, weights);
    const Work work{
        4 * product_flops + 48 * Leaves::record_size,
        2 * record_bytes<Links> + 24 * record_bytes<Leaves> + 8 * record_bytes<Momentum>};
    for_each_site(m_exec, {"quarkos::gauge::collect_leaves", work}, all_links(m_lattice),
                  read(links), read(leaves, reach(1, Corners::diagonal), from_border),
                  update(momentum),
                  detail::CollectLeaves<Real>{m_lattice.geometry().sites().origin_parity});
  } else if (weights.plaquette != 0) {
    for_each_site(m_exec, {"quarkos::gauge::plaquette_force", {4 * 13 * product_flops}},
                  all_links(m_lattice), read(links, reach(1, Corners::diagonal), from_border),
                  update(momentum),
                  detail::PlaquetteForce<Real>{static_cast<Real>(weights.plaquette)});
  }
}

template std::size_t GaugeAction<unit::Real, unit::Space>::force_bytes(const Weights&) const;
template void GaugeAction<unit::Real, unit::Space>::add_weighted_force(Frame&, const Momentum&,
                                                                       const Links&,
                                                                       const Weights&);

}  // namespace quarkos
