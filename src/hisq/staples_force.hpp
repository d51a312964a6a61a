#pragma once

/// \file
/// The derivative of Σ Re tr(G† Fat[U]) with respect to U.
///
/// On the μ-link it is Fat[G]. A side link is a leg of staples Re tr(P(x)† L X(x+ν) R†), with
/// L = U_ν(x) and R = U_ν(x+μ), which give P R X† to L and P† L X to R. With B and Y′ the A and Y
/// of G, the pairs (P, X) are, in both orders,
///
///     (G, Y_ν),  (U, Y′_ν),  c7 (B_ρ, A_σ),  c7 (B_σ, A_ρ).

#include <quarkos/hisq/smearing.hpp>

#include "hisq/path_sums.hpp"

namespace quarkos {
namespace detail {

/// Tasks 0 to 2 do the legs L, 3 to 5 the legs R, and 6 the μ-link. They read the same matrices.
template <class Links>
struct StaplesForce {
  using Bounds = BoundsFor<typename Links::real_type, 2, 3>;
  static constexpr int tasks = 7;

  Paths<Links> paths;
  typename Links::accessor_type force;
  Box owned;  ///< the sites whose force this rank adds to, before they are wrapped

  template <class Site>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Site& x, int task) const {
    const bool far = 3 <= task && task < 6;
    Site target = far ? hop(x, paths.mu) : x;
    if (!keep_inside(target, owned)) return;
    const int i = task % 3;
    const bool along = task == 6;
    const auto gradient = along ? paths.template fat<of_outer>(x) : side_derivative(x, i, far);

    // An outer-product field is σ times the adjoint of the gradient.
    const int direction = along ? paths.mu : paths.across(i);
    auto sum = force(target, direction);
    add_scaled(sum, parity_sign<typename Links::real_type>(target, paths.origin_parity),
               adjoint(gradient));
    force.store(target, direction, sum);
  }

  /// The formulas are those for L. For R, the legs swap and every P and X is its adjoint. The pairs
  /// in their other order are the adjoint of the same formulas seen from x + ν, with L† and R†.
  ///
  /// Loops serve all four cases, because a GPU starves for instructions on the unrolled code.
  template <class Site>
  KOKKOS_FORCEINLINE_FUNCTION auto side_derivative(const Site& x, int i, bool far) const {
    const int nu = paths.across(i);
    const Site s = paths.scratch.site(x);
    const auto& scratch = paths.scratch.matrices;
    using Matrix = decltype(scratch(s));

    Matrix sum{};
    QUARKOS_KEEP_LOOP
    for (int from_above = 0; from_above < 2; ++from_above) {
      const auto leg = [&](bool far_one) {
        Matrix link = paths.links(hop(x, paths.mu, far_one ? 1 : 0), nu);
        adjoin_if(from_above == 1, link);
        return link;
      };
      const Matrix other_leg = leg(!far);
      const auto open = [&](Matrix&& p) {
        adjoin_if(far, p);
        return p * other_leg;
      };
      const auto close = [&](const Matrix& opened, int component) {
        Matrix top = scratch(hop(s, nu, 1 - from_above), component);
        adjoin_if(far, top);
        add_product(sum, opened, adjoint(top));
      };
      QUARKOS_KEEP_LOOP
      for (int turn = 1; turn <= 2; ++turn) {
        close(
            paths.c7 * open(scratch(hop(s, nu, from_above), paths.a_of(of_outer, (i + turn) % 3))),
            paths.a_of(of_links, (i + 3 - turn) % 3));
      }
      const Matrix g = open(paths.template middle<of_outer>(hop(x, nu, from_above)));
      close(g, paths.y_of(of_links, i));
      const Matrix u = open(paths.template middle<of_links>(hop(x, nu, from_above)));
      close(u, paths.y_of(of_outer, i));
      if (paths.lepage != 0) {
        // The path that steps out and back is G† L L† U R R†.
        const Matrix half = g * adjoint(u);
        add_product(sum, -paths.lepage * (half + adjoint(half)), leg(far));
      }
      adjoin_if(true, sum);
    }
    return sum;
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
