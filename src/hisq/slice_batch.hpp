#pragma once

/// \file
/// For one direction μ, the paths' partial sums stay within a slice of constant x_μ. So the slices
/// go through the kernels in batches, and the scratch holds one batch.
///
/// A stage reads the last one's sums a step beyond the local sites. A host exchanges them, as packs
/// in that margin would run half empty. A GPU computes them there, and so never waits for a
/// message.

#include <algorithm>
#include <array>
#include <cstddef>
#include <vector>

#include <quarkos/halo/detail/kept_halo.hpp>
#include <quarkos/kernel/declarations.hpp>

namespace quarkos::detail {

template <class Links>
inline constexpr bool exchanges_sums = decltype(Links::raw_accessor_type::storage)::has_packs;

/// How far the staples read the links and O.
template <class Links>
HaloOptions reach_of_paths() {
  return exchanges_sums<Links> ? reach(1, Corners::diagonal) : reach(2, Corners::all);
}

/// The components of the scratch that hold A_ν and Y_ν, for the i-th axis ν across μ, of the links
/// or of the outer product.
KOKKOS_FORCEINLINE_FUNCTION int a_of(bool of_outer, int i) { return (of_outer ? 6 : 0) + i; }
KOKKOS_FORCEINLINE_FUNCTION int y_of(bool of_outer, int i) { return a_of(of_outer, i) + 3; }

enum class Sum { a, y };

/// How a smearing or a force goes through the slices.
struct SlicePlan {
  /// A slice's force reaches the side links of the next slice. Taking the even slices and then the
  /// odd ones keeps threads apart, and fixes the order of the sums on any rank grid.
  bool for_force;
  int threads;  ///< of a host; the same on all ranks, so that their batches are alike

  /// A_ν and Y_ν for three axes ν, of the links and in a force also of the outer product.
  int components() const { return 6 * sources(); }
  int sources() const { return for_force ? 2 : 1; }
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
  using Real = typename Links::real_type;

 public:
  using Scratch = BatchScratch<Accessor>;

  /// For each local site, before the margin. Twice as many make a GPU 1% faster.
  static constexpr int scratch_matrices = 3;

  SliceBatches(const Lattice& lattice, SlicePlan plan, int mu)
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
      slices = static_cast<int>(
          std::min<std::int64_t>(slices, divide_up(calls_per_thread * plan.threads, per_slice)));
    }
    m_shape.extents[mu] = m_shape.fold.parts[mu] * slices;
    // Every other site of a row in x has the same parity, and should stay together.
    m_shape.checkerboard = mu != 0 || (plan.step() == 1 && !m_shape.folded());
  }

  /// Reals of scratch.
  std::size_t scratch_size() const {
    return m_shape.blocks() * m_plan.components() * Links::record_size * Links::lanes;
  }

  /// The sites at which A and Y are computed.
  Box summed() const {
    return m_plan.centers(m_lattice, m_mu).grown(exchanges_sums<Links> ? Coords{} : margin());
  }

  /// Gives `exchange(sum)`, which fills the margin after that stage. Making it is collective. Only
  /// ranks with the same x_μ then exchange, and those have the same batches.
  auto exchanger([[maybe_unused]] const Exec& exec, [[maybe_unused]] Real* memory) const {
    if constexpr (exchanges_sums<Links>) {
      const auto sums = FieldInternals::reshaped<MatrixField<Real, Exec>>(
          slab_of(m_lattice, m_mu, m_shape.extents[m_mu]),
          {.border = margin(), .components = m_plan.components()}, m_shape, memory);
      return [sums, a = halo_of(Sum::a, exec, sums), y = halo_of(Sum::y, exec, sums)](Sum sum) {
        if (a != nullptr) (sum == Sum::a ? a : y)->exchange(sums);
      };
    } else {
      return [](Sum /*sum*/) {};
    }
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
  /// The layer around the local sites, within a slice, where partial sums are needed.
  Coords margin() const {
    Coords depth = m_lattice.border(1);
    depth[m_mu] = 0;
    return depth;
  }

  /// Y_ν is read a step along ν, and A_ν a step along the other axes. Null if nothing is split.
  template <class Matrices>
  Halo<Matrices>* halo_of(Sum sum, const Exec& exec, const Matrices& sums) const {
    if (margin() == Coords{}) return nullptr;
    const auto across = [&](int axis, int /*side*/) {
      const int i = axis <= m_mu ? axis : axis - 1;
      std::vector<int> components;
      for (int source = 0; source < m_plan.sources(); ++source) {
        for (int j = 0; j < 3; ++j) {
          if (sum == Sum::a && j != i) components.push_back(a_of(source == 1, j));
          if (sum == Sum::y && j == i) components.push_back(y_of(source == 1, j));
        }
      }
      return components;
    };
    const std::array key{m_mu, m_shape.extents[m_mu], m_plan.components(), static_cast<int>(sum)};
    return &kept_partial_halo(exec, sums, key, Corners::none, across);
  }

  const Lattice& m_lattice;
  SlicePlan m_plan;
  int m_mu;
  StorageShape m_shape;
  Box m_positions;
};

}  // namespace quarkos::detail
