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

#include <quarkos/hisq/weights.hpp>
#include <quarkos/kernel/for_each.hpp>

#include "hisq/slice_batch.hpp"
#include "kernel/operand.hpp"

namespace quarkos::detail {

/// The field X that a sum is taken of. As a number, it selects that field's sums in the scratch.
using OfLinks = Known<false>;
using OfOuter = Known<true>;

/// What the kernels of one batch hold. Its scratch is of a shape that no field has.
template <class Links>
struct PathBatch {
  BatchScratch<typename Links::raw_accessor_type> scratch;
  typename Links::real_type c1, c3, c5, c7, lepage;
  typename Links::real_type returning;  ///< of the paths that step out and back, unless c1 has it
  Coords span;                          ///< of the fold's parts

  /// A bit for each axis across μ along which x lies in the margin.
  template <class Site>
  KOKKOS_FORCEINLINE_FUNCTION unsigned margins_of(const Site& x) const {
    if (exchanges_sums<Links>) return 0;
    unsigned axes = 0;
    QUARKOS_UNROLL
    for (int axis = 0; axis < 4; ++axis)
      axes |= static_cast<unsigned>(position(x)[axis]) < static_cast<unsigned>(span[axis])
                  ? 0
                  : 1U << axis;
    return axes & ~(1U << scratch.mu);
  }

  double fat_flops() const { return (returning != 0 ? 24 : 12) * product_flops; }
};

/// That, with the fields that the loop hands to the kernel.
template <class Links>
struct Paths {
  using Real = typename Links::real_type;
  using Accessor = typename Links::raw_accessor_type;

  KOKKOS_FORCEINLINE_FUNCTION Paths(const PathBatch<Links>& batch, const Accessor& links,
                                    const Accessor& outer)
      : links(links),
        outer(outer),
        scratch(batch.scratch),
        mu(batch.scratch.mu),
        c1(batch.c1),
        c3(batch.c3),
        c5(batch.c5),
        c7(batch.c7),
        lepage(batch.lepage),
        returning(batch.returning) {}

  const Accessor& links;
  const Accessor& outer;
  const BatchScratch<Accessor>& scratch;
  int mu;
  Real c1, c3, c5, c7, lepage, returning;

  /// Axis number i of the three across μ.
  KOKKOS_FORCEINLINE_FUNCTION int across(int i) const { return i < mu ? i : i + 1; }

  /// X: U_μ or O†.
  template <class Site, bool Source>
  KOKKOS_FORCEINLINE_FUNCTION auto middle(const Site& x, Known<Source> source) const {
    return operand(Source ? outer : links, x, mu, source);
  }
  KOKKOS_FORCEINLINE_FUNCTION auto middle(const Coords& x, bool source) const {
    return source ? middle(x, OfOuter{}) : middle(x, OfLinks{});
  }

  /// Calls `visit(near, far, step)` for both ν-staples, each of which is near X(x + step ν) far†.
  template <class Site, class Visit>
  KOKKOS_FORCEINLINE_FUNCTION void for_each_staple(const Site& x, int nu,
                                                   const Visit& visit) const {
    visit(operand(links, x, nu), operand(links, hop(x, mu), nu), 1);
    const Site below = hop(x, nu, -1);
    visit(operand(links, below, nu, Known<true>{}),
          operand(links, hop(below, mu), nu, Known<true>{}), -1);
  }

  // What a host's next call is the first to read. Here ν is the i-th axis across μ.

  /// The near side link of the upper staple, or the far one.
  template <class Site>
  KOKKOS_FORCEINLINE_FUNCTION void prefetch_side(const Site& x, int i, bool far) const {
    prefetch_next(links, hop(x, mu, far ? 1 : 0), across(i));
  }

  /// X, a step along the sweep's slowest axis.
  template <class Site>
  KOKKOS_FORCEINLINE_FUNCTION void prefetch_middle(const Site& x, bool source) const {
    prefetch_next(source ? outer : links, hop(x, across(2)), mu);
  }

  /// A_ν, a step along the slower of the other two axes.
  template <class Site>
  KOKKOS_FORCEINLINE_FUNCTION void prefetch_a(const Site& s, bool source, int i) const {
    prefetch_next(scratch.matrices, hop(s, across(i < 2 ? 2 : 1)), a_of(source, i));
  }

  /// Y_ν, a step along ν.
  template <class Site>
  KOKKOS_FORCEINLINE_FUNCTION void prefetch_y(const Site& s, bool source, int i) const {
    prefetch_next(scratch.matrices, hop(s, across(i)), y_of(source, i));
  }

  /// Fat[X], from the Y in the scratch.
  template <class Site, class Source>
  KOKKOS_FORCEINLINE_FUNCTION auto fat(const Site& x, Source source) const {
    const Site s = scratch.site(x);
    const auto center = middle(x, source);
    auto sum = c1 * center;
    const auto back = returning * center;
    QUARKOS_KEEP_LOOP
    for (int i = 0; i < 3; ++i) {
      for_each_staple(x, across(i), [&](const auto& near, const auto& far, int step) {
        if (!source) {  // in a force, the legs ask for these
          prefetch_side(x, i, step < 0);
          if (step > 0) prefetch_y(s, source, i);
          if (step < 0 && i == 0) prefetch_next(links, x, mu);
        }
        const auto stored = operand(scratch.matrices, hop(s, across(i), step), y_of(source, i));
        if constexpr (!std::is_same_v<Site, Coords>) {  // a host then needs no copy
          if (returning == 0) return add_product(sum, near, stored, adjoint(far));
        }
        auto y = evaluate(stored);
        if (returning != 0) add_product(y, adjoint(near), back, far);
        add_product(sum, near, y, adjoint(far));
      });
    }
    return sum;
  }
};

/// The declaration of the links or of O.
template <class Links>
auto read_paths(const Links& field) {
  return read(field, reach_of_paths<Links>(), from_border);
}

/// Fills the scratch with A or Y for one batch: of the links, and in a force also of O†.
template <bool ForForce, class Links>
void sum_inner_paths(const typename Links::execution_space& exec, Sum sum, const Links& links,
                     const Links& outer, const PathBatch<Links>& batch, Sweep sweep);

/// For each direction and batch, fills the scratch and then calls `close(batch, sweep)`. On
/// `unitary` links, each of the six paths that step out and back is the link itself.
template <bool ForForce, class Links, class Close>
void for_each_path_batch(const typename Links::execution_space& exec, int threads,
                         typename Links::stored_type* scratch_memory, const Links& links,
                         const Links& outer, const PathWeights& weights, bool unitary,
                         const Close& close) {
  using Real = typename Links::real_type;
  const Lattice& lattice = links.lattice();
  const SlicePlan plan{ForForce, threads};
  for (int mu = 0; mu < 4; ++mu) {
    const SliceBatches<Links> batches(lattice, plan, mu);
    const auto exchange = batches.exchanger(exec, scratch_memory);
    const Box centers = plan.centers(lattice, mu);
    batches.for_each_batch(scratch_memory, [&](const Slices& slices, const auto& scratch) {
      const PathBatch<Links> batch{
          scratch,
          static_cast<Real>(weights.one_link - (unitary ? 6 * weights.lepage : 0)),
          static_cast<Real>(weights.three_link),
          static_cast<Real>(weights.five_link),
          static_cast<Real>(weights.seven_link),
          static_cast<Real>(weights.lepage),
          static_cast<Real>(unitary ? 0 : -weights.lepage),
          FieldInternals::shape(links).fold.span};
      const auto sweep = [&](const Box& box) {
        return Sweep{.box = box, .slices = slices, .tile_rows = ForForce ? 32 : 8};
      };
      sum_inner_paths<ForForce>(exec, Sum::a, links, outer, batch, sweep(batches.summed()));
      exchange(Sum::a);
      sum_inner_paths<ForForce>(exec, Sum::y, links, outer, batch, sweep(batches.summed()));
      exchange(Sum::y);
      close(batch, sweep(centers));
    });
  }
}

}  // namespace quarkos::detail
