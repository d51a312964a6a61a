#pragma once

/// \file
/// Runs `kernel(site, task)` over a box, one site at a time or one SIMD pack at a time. It is the
/// engine of the public loops, and of the copies that those are built on.

#include <algorithm>
#include <cstdint>

#include <quarkos/lattice/detail/fold.hpp>
#include <quarkos/lattice/detail/storage_order.hpp>
#include <quarkos/lattice/detail/traversal.hpp>
#include <quarkos/runtime/detail/launch.hpp>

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

/// The packs that hold a sweep's sites.
class PackTraversal {
 public:
  PackTraversal(const Lattice& lattice, const Fold& fold, const Sweep& sweep);

  KOKKOS_FORCEINLINE_FUNCTION int size() const { return m_positions.size(); }

 protected:
  /// Calls `visit(pack)` if that position has an active lane.
  template <class Real, class Visit>
  KOKKOS_FORCEINLINE_FUNCTION void visit_pack(const Coords& position, const Visit& visit) const {
    const LaneMask active = m_all_full || m_full.contains(position)
                                ? SitePack<Real>::all_lanes
                                : m_frame.lanes_in(m_box, position);
    if (active != 0) visit(SitePack<Real>(m_frame, position, active));
  }

  Traversal m_positions;

 private:
  Box m_box;
  Box m_full;  // the positions at which all lanes are active
  bool m_all_full = false;
  PackFrame m_frame;
};

// The ways to go through a sweep.

class OneByOne : public Traversal {
 public:
  OneByOne(const Lattice& lattice, const Fold& /*fold*/, const Sweep& sweep)
      : Traversal(sweep, lattice.geometry().sites().origin_parity) {}
};

template <class Real>
struct InPacks : PackTraversal {
  using Place = SitePack<Real>;
  using PackTraversal::PackTraversal;

  template <class Visit>
  KOKKOS_FORCEINLINE_FUNCTION void visit(int first, int end, const Visit& visit) const {
    m_positions.visit(first, end, [&](const Coords& position) QUARKOS_INLINE_LAMBDA {
      visit_pack<Real>(position, visit);
    });
  }
};

/// For a kernel with a member `prefetches`.
template <class Real>
struct InLookingPacks : PackTraversal {
  using Place = LookingPack<Real>;
  using PackTraversal::PackTraversal;

  template <class Visit>
  KOKKOS_FORCEINLINE_FUNCTION void visit(int first, int end, const Visit& visit) const {
    for (int n = first; n < end; ++n) {
      Coords position;
      Coords next;
      if (!m_positions.site(n, position)) continue;
      m_positions.site(n + 1 < end ? n + 1 : n, next);
      visit_pack<Real>(position, [&](const SitePack<Real>& x) QUARKOS_INLINE_LAMBDA {
        visit(Place{x, next - position});
      });
    }
  }
};

/// A sweep's places in equal runs, one for each host thread. A run is walked by rows, which is
/// quicker than finding each place from its number.
template <class Order>
struct Shares {
  using Place = typename Order::Place;

  Order order;
  int count;

  template <class Visit>
  KOKKOS_FORCEINLINE_FUNCTION void visit(std::int64_t share, const Visit& visit) const {
    order.visit(static_cast<int>(order.size() * share / count),
                static_cast<int>(order.size() * (share + 1) / count), visit);
  }
};

template <class Order, class Kernel>
struct HostSweep {
  Kernel kernel;
  Shares<Order> shares;
  int tasks;

  KOKKOS_FUNCTION void operator()(std::int64_t share) const {
    const Kernel own = kernel;  // a copy, so that its members stay in registers
    shares.visit(share, [&](const typename Order::Place& x) QUARKOS_INLINE_LAMBDA {
      for (int task = 0; task < tasks; ++task) own(x, task);
    });
  }
};

/// `fold` is that of the packs, or unfolded(). `shape` is a TeamShape, or nothing.
template <class Order, class Exec, class Kernel, class... Shape>
inline void run_sweep(const Exec& exec, const Lattice& lattice, const Fold& fold,
                      const KernelInfo& info, const Sweep& sweep, const Kernel& kernel,
                      [[maybe_unused]] const Shape&... shape) {
  const Order order(lattice, fold, sweep);
  const Work work = total_work(info, sweep, fold);
  if constexpr (is_host<Exec>) {
    const int shares = std::min(order.size(), InstanceOf<Exec>(exec).threads());
    launch(exec, *lattice.context(), info.name, work, shares,
           HostSweep<Order, Kernel>{kernel, {order, shares}, sweep.tasks});
  } else {
    constexpr int group_size = WarpSweep<Kernel>::group_size;
    const int groups = divide_up(order.size(), group_size);
    launch(exec, *lattice.context(), info.name, work,
           std::int64_t{groups} * sweep.tasks * group_size,
           WarpSweep<Kernel>{kernel, order, Divisor(sweep.tasks), sweep.backwards ? groups - 1 : 0},
           shape...);
  }
}

}  // namespace quarkos::detail
