#pragma once

/// \file
/// Runs `kernel(site, task)` over a box, one site at a time or one SIMD pack at a time.

#include <array>
#include <cstdint>

#include <quarkos/core/binned_sum.hpp>
#include <quarkos/core/launch.hpp>
#include <quarkos/lattice/fold.hpp>
#include <quarkos/lattice/traversal.hpp>

namespace quarkos::detail {

/// A kernel's name, and its work at one site, all tasks together.
struct KernelInfo {
  const char* name;
  Work per_site;
};

/// The work of a sweep over the sites of `lattice`, cut by `fold`.
Work total_work(const KernelInfo& info, const Sweep& sweep, const Fold& fold);

inline Fold unfolded(const Lattice& lattice) { return {on_all_axes(1), lattice.local_extents()}; }

/// The warps in a row that do one task, from a member `warps_per_task`. Tasks that share their
/// loads want 1. Tasks of unequal length want a team's worth, so that a team's warps end together.
template <class Kernel>
inline constexpr int warps_per_task = 1;
template <class Kernel>
requires requires { Kernel::warps_per_task; }
inline constexpr int warps_per_task<Kernel> = Kernel::warps_per_task;

/// Each group of threads does one task at as many sites, and the next groups do the other tasks
/// there.
template <class Kernel>
struct WarpSweep {
  using Bounds = typename BoundsOf<Kernel>::type;
  using OtherBounds = typename OtherBoundsOf<Kernel>::type;
  static constexpr int group_size = warp_size * warps_per_task<Kernel>;

  Kernel kernel;
  Traversal traversal;
  Divisor tasks;
  int last_if_backwards;  ///< the last group of sites, or 0

  KOKKOS_FORCEINLINE_FUNCTION void operator()(std::int64_t thread) const {
    auto group = static_cast<int>(static_cast<std::uint64_t>(thread) / group_size);
    const int task = tasks.pop_digit(group);
    if (last_if_backwards > 0) group = last_if_backwards - group;
    const int n = group * group_size + (static_cast<int>(thread) & (group_size - 1));
    Coords x;
    if (n < traversal.size() && traversal.site(n, x)) kernel(x, task);
  }
};

template <class Kernel>
struct SiteSweep {
  Kernel kernel;
  Traversal traversal;
  int tasks;

  KOKKOS_FUNCTION void operator()(std::int64_t n) const {
    Coords x;
    if (!traversal.site(static_cast<int>(n), x)) return;
    for (int task = 0; task < tasks; ++task) kernel(x, task);
  }
};

/// The packs that hold a sweep's sites.
class PackTraversal {
 public:
  PackTraversal(const Lattice& lattice, const Fold& fold, const Sweep& sweep);

  int size() const { return m_positions.size(); }

  /// The n-th pack, which may have no active lane.
  template <class Real>
  KOKKOS_FORCEINLINE_FUNCTION SitePack<Real> pack(std::int64_t n) const {
    Coords position;
    const LaneMask active = !m_positions.site(static_cast<int>(n), position) ? 0
                            : m_full.contains(position) ? SitePack<Real>::all_lanes
                                                        : m_frame.lanes_in(m_box, position);
    return SitePack<Real>::at(m_frame, position, active);
  }

 private:
  Traversal m_positions;
  Box m_box;
  Box m_full;  // the positions at which all lanes are active
  PackFrame m_frame;
};

template <class Real, class Kernel>
struct PackSweep {
  Kernel kernel;
  PackTraversal traversal;
  int tasks;

  KOKKOS_FUNCTION void operator()(std::int64_t n) const {
    const auto x = traversal.pack<Real>(n);
    if (x.active == 0) return;
    for (int task = 0; task < tasks; ++task) kernel(x, task);
  }
};

/// `shape` is a tuned kernel's TeamShape, or nothing.
template <class Exec, class Kernel, class... Shape>
void for_each_site(const Exec& exec, const Lattice& lattice, const KernelInfo& info,
                   const Sweep& sweep, const Kernel& kernel, const Shape&... shape) {
  const Traversal traversal(sweep, lattice.geometry().sites().origin_parity);
  const Work work = total_work(info, sweep, unfolded(lattice));
  if constexpr (is_host<Exec>) {
    launch(exec, *lattice.context(), info.name, work, traversal.size(),
           SiteSweep<Kernel>{kernel, traversal, sweep.tasks}, shape...);
  } else {
    constexpr int group_size = WarpSweep<Kernel>::group_size;
    const int groups = divide_up(traversal.size(), group_size);
    launch(exec, *lattice.context(), info.name, work,
           std::int64_t{groups} * sweep.tasks * group_size,
           WarpSweep<Kernel>{kernel, traversal, Divisor(sweep.tasks),
                             sweep.backwards ? groups - 1 : 0},
           shape...);
  }
}

template <class Real, class Exec, class Kernel>
void for_each_pack(const Exec& exec, const Lattice& lattice, const Fold& fold,
                   const KernelInfo& info, const Sweep& sweep, const Kernel& kernel) {
  const PackTraversal traversal(lattice, fold, sweep);
  launch(exec, *lattice.context(), info.name, total_work(info, sweep, fold), traversal.size(),
         PackSweep<Real, Kernel>{kernel, traversal, sweep.tasks});
}

template <int N>
struct Sums {
  BinnedSum sums[N];

  KOKKOS_FUNCTION Sums& operator+=(const Sums& other) {
    for (int i = 0; i < N; ++i) sums[i] += other.sums[i];
    return *this;
  }
};

template <int N, class Kernel>
struct SumSweep : Reduction<Sums<N>> {
  using Bounds = typename BoundsOf<Kernel>::type;
  Kernel kernel;
  Traversal traversal;

  KOKKOS_FUNCTION void operator()(std::int64_t n, Sums<N>& total) const {
    Coords x;
    if (!traversal.site(static_cast<int>(n), x)) return;
    const auto terms = kernel(x);
    for (int i = 0; i < N; ++i) total.sums[i] += terms[i];
  }
};

template <int N, class Real, class Kernel>
struct PackSumSweep : Reduction<Sums<N>> {
  Kernel kernel;
  PackTraversal traversal;

  KOKKOS_FUNCTION void operator()(std::int64_t n, Sums<N>& total) const {
    const auto x = traversal.pack<Real>(n);
    if (x.active == 0) return;
    const auto terms = kernel(x);
    for (int i = 0; i < N; ++i) {
      BinnedSum sum = total.sums[i];  // a copy, to stay in registers
      for_each_lane(x, [&](int lane, const Coords&) { sum += get_lane(terms[i], lane); });
      total.sums[i] = sum;
    }
  }
};

/// This rank's sums of the N numbers that `kernel(site)` returns.
template <int N, class Exec, class Kernel>
Sums<N> sum_on_this_rank(const Exec& exec, const Lattice& lattice, const KernelInfo& info,
                         const Sweep& sweep, const Kernel& kernel) {
  const Traversal traversal(sweep, lattice.geometry().sites().origin_parity);
  Sums<N> total;
  launch(exec, *lattice.context(), info.name, total_work(info, sweep, unfolded(lattice)),
         traversal.size(), SumSweep<N, Kernel>{{}, kernel, traversal}, total);
  return total;
}

/// The same for a kernel that takes packs.
template <int N, class Real, class Exec, class Kernel>
Sums<N> sum_packs_on_this_rank(const Exec& exec, const Lattice& lattice, const Fold& fold,
                               const KernelInfo& info, const Sweep& sweep, const Kernel& kernel) {
  const PackTraversal traversal(lattice, fold, sweep);
  Sums<N> total;
  launch(exec, *lattice.context(), info.name, total_work(info, sweep, fold), traversal.size(),
         PackSumSweep<N, Real, Kernel>{{}, kernel, traversal}, total);
  return total;
}

/// The sums over all ranks of the N numbers that `kernel(site)` returns. Their bits do not depend
/// on the rank grid or on the threads.
template <int N, class Exec, class Kernel>
std::array<double, N> sum_over_sites(const Exec& exec, const Lattice& lattice,
                                     const KernelInfo& info, const Sweep& sweep,
                                     const Kernel& kernel) {
  Sums<N> total = sum_on_this_rank<N>(exec, lattice, info, sweep, kernel);
  communicator_of(lattice).add_up(total.sums);
  std::array<double, N> values{};
  for (int i = 0; i < N; ++i) values[i] = total.sums[i].value();
  return values;
}

}  // namespace quarkos::detail
