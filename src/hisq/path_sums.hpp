#pragma once

/// \file
/// The nested sums that the smearing and its force share.
///
/// With S_ν the sum of the two ν-staples, and ν, ρ, σ the axes across μ, a field X on μ-links has
///
///     A_ν    = S_ν X
///     Y_ν    = c3 X + c5 (A_ρ + A_σ) + c7 (S_ρ A_σ + S_σ A_ρ) + cL A_ν
///     Fat[X] = c1 X + Σ_ν S_ν Y_ν − cL (paths of S_ν S_ν X that step out and straight back)
///
/// The smearing takes X = U_μ. Each S_ν is its own adjoint, so the force needs the same sums of
/// G = σ O† too. Every staple changes the parity, so those are ±σ times the sums of X = O† with c3
/// and c7 negated, and σ cancels against the one in the result.

#include <quarkos/gauge/staple.hpp>
#include <quarkos/hisq/weights.hpp>

#include "field/in_place.hpp"
#include "hisq/slice_batch.hpp"

namespace quarkos::detail {

/// The field X that a sum is taken of.
enum Source : int { of_links = 0, of_outer = 1 };

/// What the kernels of one batch read.
template <class Links>
struct Paths {
  using Real = typename Links::real_type;
  using Accessor = typename Links::accessor_type;

  Accessor links;
  Accessor outer;
  BatchScratch<Accessor> scratch;
  int mu;
  Real c1, c3, c5, c7, lepage;

  /// Axis number i of the three across μ.
  KOKKOS_FORCEINLINE_FUNCTION int across(int i) const { return i < mu ? i : i + 1; }

  /// U_μ or O†, or the adjoint of that.
  template <Source X, class Site, class Flag = Known<false>>
  KOKKOS_FORCEINLINE_FUNCTION auto middle(const Site& x, Flag adjoined = {}) const {
    if constexpr (X == of_links) {
      return operand(links, x, mu, adjoined);
    } else {
      return operand(outer, x, mu, !adjoined);
    }
  }

  /// The links, as add_staples() takes them.
  template <class Site>
  KOKKOS_FORCEINLINE_FUNCTION auto operator()(const Site& x, int nu) const {
    return operand(links, x, nu);
  }

  // Components of the scratch.
  KOKKOS_FORCEINLINE_FUNCTION static int a_of(int source, int i) { return 6 * source + i; }
  KOKKOS_FORCEINLINE_FUNCTION static int y_of(int source, int i) { return 6 * source + 3 + i; }

  /// Fat[X], from the Y in the scratch.
  template <Source X, class Site>
  KOKKOS_FORCEINLINE_FUNCTION auto fat(const Site& x) const {
    const Site s = scratch.site(x);
    const auto center = middle<X>(x);
    auto sum = c1 * center;
    QUARKOS_KEEP_LOOP
    for (int side = 0; side < 6; ++side) {
      const int nu = across(side / 2);
      branch(x, side % 2 == 1, [&](auto below) {
        const Site foot = hop(x, nu, below ? -1 : 0);
        const auto near = operand(links, foot, nu, below);
        const auto far = operand(links, hop(foot, mu), nu, below);
        auto y = scratch.matrices(hop(s, nu, below ? -1 : 1), y_of(X, side / 2));
        if (lepage != 0) add_scaled(y, -lepage, adjoint(near) * center * far);
        add_product(sum, near * y, adjoint(far));
      });
    }
    return sum;
  }

  double fat_flops() const { return (lepage != 0 ? 24 : 12) * product_flops; }
};

/// A_ν. The task is 3 × source + axis.
template <class Links>
struct InnerStaples {
  using Bounds = BoundsFor<typename Links::real_type, 3, 4>;
  Paths<Links> paths;

  template <class Site>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Site& x, int task) const {
    if (task < 3) {
      run<of_links>(x, task);
    } else {
      run<of_outer>(x, task - 3);
    }
  }

  template <Source X, class Site>
  KOKKOS_FORCEINLINE_FUNCTION void run(const Site& x, int i) const {
    const auto middle = [&](const Site& y) { return paths.template middle<X>(y); };
    decltype(paths.links(x)) sum{};
    add_staples(sum, paths, middle, x, paths.mu, paths.across(i));
    paths.scratch.matrices.store(paths.scratch.site(x), paths.a_of(X, i), sum);
  }
};

/// Y_ν. A force counts the three-link path once, so only the Y of `last` has the c3 term.
template <class Links>
struct MiddleStaples {
  using Bounds = BoundsFor<typename Links::real_type, 2, 4>;
  Paths<Links> paths;
  Source last;

  template <class Site>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Site& x, int task) const {
    const int source = task / 3;
    const int i = task % 3;
    const auto a = [&](const Site& y, int j) {
      return operand(paths.scratch.matrices, paths.scratch.site(y), paths.a_of(source, j));
    };

    decltype(paths.links(x)) sum{};
    QUARKOS_KEEP_LOOP
    for (int turn = 1; turn <= 2; ++turn) {
      const int inner = (i + 3 - turn) % 3;
      add_staples(
          sum, paths, [&](const Site& y) { return a(y, inner); }, x, paths.mu,
          paths.across((i + turn) % 3));
    }
    sum = (source == of_links ? paths.c7 : -paths.c7) * sum;
    add_scaled(sum, paths.c5, a(x, (i + 1) % 3));
    add_scaled(sum, paths.c5, a(x, (i + 2) % 3));
    if (paths.lepage != 0) add_scaled(sum, paths.lepage, a(x, i));
    if (last == of_links) {
      add_scaled(sum, paths.c3, paths.template middle<of_links>(x));
    } else if (source == of_outer) {
      add_scaled(sum, -paths.c3, paths.template middle<of_outer>(x));
    }
    paths.scratch.matrices.store(paths.scratch.site(x), paths.y_of(source, i), sum);
  }
};

/// Fills the scratch with A and Y for one batch.
template <class Links>
void sum_inner_paths(const typename Links::execution_space& exec, const Links& links,
                     const Paths<Links>& paths, Sweep sweep, Source last);

/// For each direction and batch, fills the scratch and then calls `close(paths, sweep)`.
template <class Links, class Close>
void for_each_path_batch(const typename Links::execution_space& exec, SlicePlan plan,
                         const typename Links::memory_type& scratch_memory, const Links& links,
                         const Links& outer, const PathWeights& weights, const Close& close) {
  using Real = typename Links::real_type;
  const Lattice& lattice = links.lattice();
  for (int mu = 0; mu < 4; ++mu) {
    const SliceBatches<Links> batches(exec, lattice, plan, mu);
    const Box centers = plan.centers(lattice, mu);
    batches.for_each_batch(scratch_memory.data(), [&](const Slices& slices, const auto& scratch) {
      const Paths<Links> paths{stencil_accessor(links),
                               stencil_accessor(outer),
                               scratch,
                               mu,
                               static_cast<Real>(weights.one_link),
                               static_cast<Real>(weights.three_link),
                               static_cast<Real>(weights.five_link),
                               static_cast<Real>(weights.seven_link),
                               static_cast<Real>(weights.lepage)};
      sum_inner_paths(exec, links, paths,
                      {.box = centers.grown(batches.margin()), .slices = slices},
                      plan.for_force ? of_outer : of_links);
      close(paths, Sweep{.box = centers, .slices = slices});
    });
  }
}

}  // namespace quarkos::detail
