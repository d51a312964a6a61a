/// \file
/// The derivative of Σ Re tr(G† Fat[U]) with respect to U.
///
/// On the μ-link it is Fat[G]. A side link is a leg of staples Re tr(P(x)† L X(x+ν) R†), with
/// L = U_ν(x) and R = U_ν(x+μ), which give P R X† to L and P† L X to R. With B and Y′ the A and Y
/// of G, the pairs (P, X) are, in both orders,
///
///     (G, Y_ν),  (U, Y′_ν),  c7 (B_ρ, A_σ),  c7 (B_σ, A_ρ).
///
/// In terms of the sums that the scratch holds, which have no σ, a sign comes with c7, with the
/// pairs' other order, and with the leg R.

#include <quarkos/hisq/smearing.hpp>
#include <quarkos/kernel/for_each.hpp>

#include "hisq/path_sums.hpp"

namespace quarkos {
namespace detail {

template <class Links>
struct ForceOfStaples {
  using Real = typename Links::real_type;

  Paths<Links> paths;
  const typename Links::raw_accessor_type& force;
  const Box& owned;

  template <class Site>
  KOKKOS_FORCEINLINE_FUNCTION void add_legs(const Site& x, int i) const {
    const int nu = paths.across(i);
    const auto& scratch = paths.scratch.matrices;
    const Site s = paths.scratch.site(x);
    const Site x_above = hop(x, nu);
    const Site s_above = hop(s, nu);
    const auto near = operand(paths.links, x, nu);
    const auto far = operand(paths.links, hop(x, paths.mu), nu);
    decltype(force(x)) to_near{};
    decltype(force(x)) to_far{};
    const auto add_pair = [&](const auto& lower, const auto& upper) {
      add_product(to_near, lower, far, adjoint(upper));
      add_product(to_far, adjoint(lower), near, upper);
    };

    // The two orders of a pair follow each other, as a neighbour reads the same matrices then.
    QUARKOS_KEEP_LOOP
    for (int pair = 0; pair < 4; ++pair) {
      const int a = a_of(OfLinks{}, (i + 1 + pair / 2) % 3);
      const int b = a_of(OfOuter{}, (i + 2 - pair / 2) % 3);
      const bool swapped = pair % 2 == 1;
      if (pair < 2) {
        paths.prefetch_side(x, i, swapped);
        prefetch_next(force, hop(x, paths.mu, pair), nu);
      } else {
        paths.prefetch_a(s, swapped, i);
      }
      add_pair((swapped ? paths.c7 : -paths.c7) * operand(scratch, s, swapped ? a : b),
               operand(scratch, s_above, swapped ? b : a));
    }
    // Each Y loses the path that steps out and straight back.
    QUARKOS_KEEP_LOOP
    for (int of_outer = 0; of_outer < 2; ++of_outer) {
      branch(x, of_outer == 1, [&](auto source) {
        paths.prefetch_y(s, source, i);
        auto y = load_without_prefetch(scratch, s_above, y_of(source, i));
        if (paths.lepage != 0) {
          add_product(y, adjoint(near), -paths.lepage * paths.middle(x, source), far);
        }
        add_pair(paths.middle(x, !source), y);

        if (i == 2) paths.prefetch_middle(x, source);
        if (i == 0 && source) prefetch_next(force, x, paths.mu);
        y = Real{-1} * operand(scratch, s, y_of(source, i));
        if (paths.lepage != 0) {
          add_product(y, near, paths.lepage * paths.middle(x_above, source), adjoint(far));
        }
        add_pair(y, paths.middle(x_above, !source));
      });
    }
    add_to_force(x, nu, 1, to_near);
    add_to_force(hop(x, paths.mu), nu, -1, to_far);
  }

  template <class Site, class Matrix>
  KOKKOS_FORCEINLINE_FUNCTION void add_to_force(Site x, int direction, Real sign,
                                                const Matrix& gradient) const {
    if (!keep_inside(x, owned)) return;
    auto sum = load_without_prefetch(force, x, direction);
    add_scaled(sum, sign, adjoint(gradient));
    store_without_prefetch(force, x, direction, sum);
  }
};

/// Tasks 0 to 2 do both legs along one axis, which read the same matrices, and 3 the μ-link.
template <class Links>
struct StaplesForce {
  using Bounds = BoundsFor<typename Links::real_type, 2, 3>;
  static constexpr bool unchecked = true;
  static constexpr bool prefetches = true;
  static constexpr int warps_per_task = 4;

  PathBatch<Links> batch;
  Box owned;  ///< the sites whose force this rank adds to, before they are wrapped

  template <class X, class U>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const X& x, int task, const U& links, const U& outer,
                                              const U& force) const {
    const ForceOfStaples<Links> staples{{batch, links, outer}, force, owned};
    if (task == 3) {
      staples.add_to_force(x, staples.paths.mu, 1, staples.paths.fat(x, OfOuter{}));
    } else {
      staples.add_legs(x, task);
    }
  }
};

}  // namespace detail

template <class Real, class Space>
void Smearing<Real, Space>::run_staples_force(Frame& frame, const Links& force, const Links& links,
                                              const Links& outer, const PathWeights& weights) {
  const Coords wrapping = detail::on_all_axes(1) - m_lattice.border(1);
  const Box owned = m_lattice.geometry().local_box().grown(wrapping);
  detail::for_each_path_batch<true>(
      m_exec, m_threads, frame.take_like(links, m_sum_bytes / sizeof(Real)), links, outer, weights,
      /*unitary=*/false, [&](const detail::PathBatch<Links>& batch, detail::Sweep sweep) {
        const double legs = 3 * (weights.lepage != 0 ? 40 : 32) * detail::product_flops;
        const Work work{legs + batch.fat_flops(), (5 + 12 + 8) * detail::record_bytes<Links>};
        sweep.tasks = 4;
        for_each_site(m_exec, {"quarkos::hisq::staples_force", work},
                      Domain<true>{m_lattice, sweep}, detail::read_paths(links),
                      detail::read_paths(outer), update(force),
                      detail::StaplesForce<Links>{batch, owned});
      });
}

template void Smearing<unit::Real, unit::Space>::run_staples_force(Frame&, const Links&,
                                                                   const Links&, const Links&,
                                                                   const PathWeights&);

}  // namespace quarkos
