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

template <bool Take, class Matrix>
KOKKOS_FORCEINLINE_FUNCTION decltype(auto) adjoint_if(const Matrix& m) {
  if constexpr (Take) {
    return adjoint(m);
  } else {
    return (m);
  }
}

/// Tasks 0 to 2 do the legs L, 3 to 5 the legs R, and 6 the μ-link. They read the same matrices.
template <class Links>
struct StaplesForce {
  using Bounds = Kokkos::LaunchBounds<224, 1>;
  static constexpr int tasks = 7;

  Paths<Links> paths;
  typename Links::accessor_type force;
  Box owned;  ///< the sites whose force this rank adds to, before they are wrapped

  template <class Site>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Site& x, int task) const {
    const bool far = 3 <= task && task < 6;
    Site target = far ? hop(x, paths.mu) : x;
    if (!keep_inside(target, owned)) return;
    if (task == 6) {
      add(target, paths.mu, paths.template fat<of_outer>(x));
    } else if (far) {
      add(target, paths.across(task - 3), side_derivative<true>(x, task - 3));
    } else {
      add(target, paths.across(task), side_derivative<false>(x, task));
    }
  }

  /// Turns a derivative into an outer-product field, and adds it.
  template <class Site, class Matrix>
  KOKKOS_FORCEINLINE_FUNCTION void add(const Site& x, int direction, const Matrix& gradient) const {
    auto sum = force(x, direction);
    add_scaled(sum, parity_sign<typename Links::real_type>(x, paths.origin_parity),
               adjoint(gradient));
    force.store(x, direction, sum);
  }

  /// The formulas are those for L. For R, the legs swap and every P and X is its adjoint.
  template <bool Far, class Site>
  KOKKOS_FORCEINLINE_FUNCTION auto side_derivative(const Site& x, int i) const {
    const int nu = paths.across(i);
    const Site s = paths.scratch.site(x);
    const Site s_above = hop(s, nu);
    const auto& scratch = paths.scratch.matrices;
    const auto other_leg = paths.links(Far ? x : hop(x, paths.mu), nu);
    using Matrix = std::remove_const_t<decltype(other_leg)>;

    // P R, R X†, and the sums that close them with X† and with P.
    const auto from_below = [&](const Matrix& p) { return adjoint_if<Far>(p) * other_leg; };
    const auto from_above = [&](const Matrix& top) { return other_leg * adjoint_if<!Far>(top); };
    Matrix sum{};
    const auto close_above = [&](const Matrix& open, const Matrix& top) {
      add_product(sum, open, adjoint_if<!Far>(top));
    };
    const auto close_below = [&](const Matrix& p, const Matrix& open) {
      add_product(sum, adjoint_if<Far>(p), open);
    };

    QUARKOS_KEEP_LOOP
    for (int pair = 0; pair < 4; ++pair) {
      const int source = pair / 2;
      const int turn = 1 + pair % 2;
      close_above(from_below(scratch(s, paths.a_of(source, (i + turn) % 3))),
                  scratch(s_above, paths.a_of(1 - source, (i + 3 - turn) % 3)));
    }
    sum = paths.c7 * sum;

    // The paths that step out and back are G† L L† U R R† at x, and G† L† L U R† R at x + ν.
    const auto leg = [&] { return paths.links(Far ? hop(x, paths.mu) : x, nu); };
    const auto backtrack = [&](const Matrix& half) {
      return -paths.lepage * (half + adjoint(half));
    };
    {
      const Matrix g = from_below(paths.template middle<of_outer>(x));
      close_above(g, scratch(s_above, paths.y_of(of_links, i)));
      const Matrix u = from_below(paths.template middle<of_links>(x));
      close_above(u, scratch(s_above, paths.y_of(of_outer, i)));
      if (paths.lepage != 0) {
        const Matrix hermitian = backtrack(g * adjoint(u));
        add_product(sum, hermitian, leg());
      }
    }
    const Matrix g = from_above(paths.template middle<of_outer>(hop(x, nu)));
    close_below(scratch(s, paths.y_of(of_links, i)), g);
    const Matrix u = from_above(paths.template middle<of_links>(hop(x, nu)));
    close_below(scratch(s, paths.y_of(of_outer, i)), u);
    if (paths.lepage != 0) {
      const Matrix hermitian = backtrack(adjoint(g) * u);
      add_product(sum, leg(), hermitian);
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
