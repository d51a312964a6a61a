#pragma once

/// \file
/// For one direction μ, the paths' partial sums stay within a slice of constant x_μ. So the slices
/// go through the kernels in batches, and the scratch holds one batch.

#include <algorithm>
#include <cstddef>

#include <quarkos/field/field.hpp>

namespace quarkos::detail {

/// How a smearing or a force goes through the slices.
struct SlicePlan {
  /// A slice's force reaches the side links of the next slice. Taking the even slices and then the
  /// odd ones keeps threads apart, and fixes the order of the sums on any rank grid.
  bool for_force;

  /// A_ν and Y_ν for three axes ν, of the links and in a force also of the outer product.
  int components() const { return for_force ? 12 : 6; }
  int step() const { return for_force ? 2 : 1; }

  /// The sites whose paths contribute to local links.
  Box centers(const Lattice& lattice, int mu) const {
    Box box = lattice.geometry().local_box();
    if (for_force) box.lower[mu] -= lattice.border(1)[mu];
    return box;
  }
};

/// The scratch of one batch. Its slices are numbered from 0.
template <class Accessor>
struct BatchScratch {
  Accessor matrices;
  int mu;
  int first;
  int halving;

  template <class Site>
  KOKKOS_FORCEINLINE_FUNCTION Site site(const Site& x) const {
    const int slice = along(position(x), mu);
    return hop(x, mu, ((slice - first) >> halving) - slice);
  }
};

/// The batches of one direction, for fields like `Links`.
template <class Links>
class SliceBatches {
  using Exec = typename Links::execution_space;
  using Accessor = typename Links::raw_accessor_type;

 public:
  using Scratch = BatchScratch<Accessor>;

  /// For each local site, before the margin. Twice as many make a GPU 1% faster.
  static constexpr int scratch_matrices = 3;

  SliceBatches(const Exec& exec, const Lattice& lattice, SlicePlan plan, int mu)
      : m_lattice(lattice),
        m_plan(plan),
        m_mu(mu),
        m_shape(FieldInternals::shape_for<Links>(lattice, {.border = margin()})),
        m_positions(m_shape.fold.positions(plan.centers(lattice, mu))) {
    int& slices = m_shape.fold.span[mu];
    slices = divide_up(scratch_matrices * slices, plan.components());
    if constexpr (is_host<Exec>) {
      // As few as keep the threads busy, so that the scratch stays in cache.
      constexpr std::int64_t calls_per_thread = 128;
      const std::int64_t per_slice = m_shape.fold.span.product() / slices;
      slices = static_cast<int>(std::min<std::int64_t>(
          slices, divide_up(calls_per_thread * exec.concurrency(), per_slice)));
    }
    m_shape.extents[mu] = m_shape.fold.parts[mu] * slices;
    // Every other site of a row in x has the same parity, and should stay together.
    m_shape.checkerboard = !(mu == 0 && plan.step() == 2);
  }

  /// Reals of scratch.
  std::size_t scratch_size() const {
    return m_shape.blocks() * m_plan.components() * Links::record_size * Links::lanes;
  }

  /// The layer around the local sites, within a slice, where partial sums are needed.
  Coords margin() const {
    Coords depth = m_lattice.border(1);
    depth[m_mu] = 0;
    return depth;
  }

  /// Calls `visit(slices, scratch)` for each batch.
  template <class Visit>
  void for_each_batch(typename Links::stored_type* memory, const Visit& visit) const {
    const Accessor matrices{{memory, m_plan.components(), SiteMap(m_shape)}, {}};
    const int step = m_plan.step();
    const int lowest = m_positions.lower[m_mu];
    const int end = m_positions.upper[m_mu];
    const int most = m_shape.fold.span[m_mu];
    for (int pass = 0; pass < step; ++pass) {
      const int skip = wrap(pass - lowest - m_lattice.geometry().origin[m_mu], step);
      for (int first = lowest + skip; first < end;) {
        // The slice in the border goes alone, so that the others start on a GPU's cache line.
        const int count = first < 0 ? 1 : std::min(most, divide_up(end - first, step));
        visit(Slices{m_mu, first, count, step}, Scratch{matrices, m_mu, first, step - 1});
        first += step * count;
      }
    }
  }

 private:
  const Lattice& m_lattice;
  SlicePlan m_plan;
  int m_mu;
  StorageShape m_shape;
  Box m_positions;
};

}  // namespace quarkos::detail
