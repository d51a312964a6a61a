#pragma once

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

#include "hisq/path_sums.hpp"

namespace quarkos {
namespace detail {

/// Tasks 0 to 2 do the legs L, 3 to 5 the legs R, and 6 the μ-link. They read the same matrices.
template <class Links>
struct StaplesForce {
  using Real = typename Links::real_type;
  using Bounds = BoundsFor<Real, 2, 3>;
  static constexpr int tasks = 7;

  Paths<Links> paths;
  typename Links::accessor_type force;
  Box owned;  ///< the sites whose force this rank adds to, before they are wrapped

  template <class Site>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Site& x, int task) const {
    const bool far = 3 <= task && task < 6;
    Site target = far ? hop(x, paths.mu) : x;
    if (!keep_inside(target, owned)) return;
    decltype(force(x)) gradient{};
    if (task == 6) {
      gradient = paths.template fat<of_outer>(x);
    } else {
      // Loops serve both legs and both orders: a GPU starves for instructions on the unrolled code.
      QUARKOS_KEEP_LOOP
      for (int order = 0; order < 2; ++order) {
        branch(x, far, [&](auto far_leg) {
          branch(x, order == 1,
                 [&](auto from_above) { add_pairs(gradient, x, task % 3, far_leg, from_above); });
        });
        gradient = Real{-1} * adjoint(gradient);
      }
    }

    const int direction = task == 6 ? paths.mu : paths.across(task % 3);
    auto sum = force(target, direction);
    add_scaled(sum, Real(far ? -1 : 1), adjoint(gradient));
    force.store(target, direction, sum);
  }

  /// Adds P R X† for the pairs in one order. For the leg R, the legs swap and every P and X is its
  /// adjoint. The other order is the adjoint of the same sum seen from x + ν, with L† and R†.
  template <class Matrix, class Site, class FarLeg, class FromAbove>
  KOKKOS_FORCEINLINE_FUNCTION void add_pairs(Matrix& sum, const Site& x, int i, FarLeg far,
                                             FromAbove from_above) const {
    const int nu = paths.across(i);
    const Site s = paths.scratch.site(x);
    const int to_p = from_above ? 1 : 0;
    const auto& scratch = paths.scratch.matrices;
    const auto leg = [&](bool at_next_slice) {
      return operand(paths.links, hop(x, paths.mu, at_next_slice ? 1 : 0), nu, from_above);
    };
    const auto close = [&](const Matrix& opened, int component) {
      add_product(sum, opened, operand(scratch, hop(s, nu, 1 - to_p), component, !far));
    };

    const auto other_leg = leg(!far);
    QUARKOS_KEEP_LOOP
    for (int turn = 1; turn <= 2; ++turn) {
      const auto b = operand(scratch, hop(s, nu, to_p), paths.a_of(of_outer, (i + turn) % 3), far);
      close(-paths.c7 * (b * other_leg), paths.a_of(of_links, (i + 3 - turn) % 3));
    }
    const Matrix g = paths.template middle<of_outer>(hop(x, nu, to_p), far) * other_leg;
    close(g, paths.y_of(of_links, i));
    const Matrix u = paths.template middle<of_links>(hop(x, nu, to_p), far) * other_leg;
    close(u, paths.y_of(of_outer, i));
    if (paths.lepage != 0) {
      // The path that steps out and back is G† L L† U R R†.
      const Matrix half = g * adjoint(u);
      add_product(sum, -paths.lepage * (half + adjoint(half)), leg(far));
    }
  }
};

}  // namespace detail

template <class Real, class Space>
void Smearing<Real, Space>::run_staples_force(const Links& force, const Links& links,
                                              const Links& outer, const PathWeights& weights) {
  using Kernel = detail::StaplesForce<Links>;
  const Coords wrapping = detail::on_all_axes(1) - m_lattice.border(1);
  const Box owned = m_lattice.geometry().local_box().grown(wrapping);
  detail::for_each_path_batch(
      m_exec, {.for_force = true}, m_scratch, links, outer, weights,
      [&](const detail::Paths<Links>& paths, detail::Sweep sweep) {
        const double legs = 6 * (weights.lepage != 0 ? 20 : 16) * detail::product_flops;
        const Work work{legs + paths.fat_flops(), (5 + 12 + 8) * detail::record_bytes<Links>};
        sweep.tasks = Kernel::tasks;
        detail::for_each(m_exec, links, {"quarkos::hisq::staples_force", work}, sweep,
                         Kernel{paths, detail::stencil_accessor(force), owned});
      });
}

}  // namespace quarkos

#define QUARKOS_INSTANTIATE_STAPLES_FORCE(Real, Space)                                             \
  template void Smearing<Real, Space>::run_staples_force(const Links&, const Links&, const Links&, \
                                                         const PathWeights&);
