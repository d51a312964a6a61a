#pragma once

/// \file
/// Sums whose number is known only at run time. There are N for each group. On a host, each
/// thread fills a row of partial sums, and then the rows are added.

#include <algorithm>
#include <new>

#include <quarkos/kernel/detail/small_scratch.hpp>
#include <quarkos/kernel/detail/team_sums.hpp>

namespace quarkos::detail {

/// Which sum a term belongs to: that of its slice along an axis, that of its index, or the only
/// one.
struct Grouping {
  int axis = -1;
  bool by_index = false;

  int on_this_rank(const Lattice& lattice, const Sweep& sweep) const {
    return axis >= 0 ? lattice.local_extents()[axis] : by_index ? sweep.tasks : 1;
  }
};

struct SumRows {
  BinnedSum* first;
  int count;
  int size;

  KOKKOS_FORCEINLINE_FUNCTION BinnedSum* operator[](std::int64_t row) const {
    return first + row * size;
  }

  /// Of the first `sums` in each row.
  void add_up(int sums, BinnedSum* totals) const;
};

template <int N, class Order, class Kernel>
struct SumOnThreads {
  using Place = typename Order::Place;
  using OwnAdder = AdderFor<BinnedSum, Kernel, Place>;

  Kernel kernel;
  Shares<Order> shares;
  int tasks;
  Grouping grouping;
  SumRows rows;
  OwnAdder* all_adders;
  int adders_in_a_row;  ///< one for each sum, or none for slices, whose lanes go to several sums

  KOKKOS_FUNCTION void operator()(std::int64_t worker) const {
    BinnedSum* row = rows[worker];
    OwnAdder* adders = all_adders + worker * adders_in_a_row;
    for (int i = 0; i < rows.size; ++i) row[i] = {};
    for (int i = 0; i < adders_in_a_row; ++i) new (adders + i) OwnAdder;
    const Kernel own = kernel;  // a copy, so that its members stay in registers
    shares.visit(worker, [&](const Place& x) QUARKOS_INLINE_LAMBDA {
      for (int task = 0; task < tasks; ++task) add(adders, row, x, task, own(x, task));
    });
    for (int i = 0; i < adders_in_a_row; ++i) adders[i].finish(row[i]);
  }

  template <class Terms>
  KOKKOS_FORCEINLINE_FUNCTION void add(OwnAdder* adders, BinnedSum* row, const Place& x, int task,
                                       const Terms& terms) const {
    if (grouping.axis < 0) {
      const int first = grouping.by_index ? task * N : 0;
      QUARKOS_UNROLL
      for (int i = 0; i < N; ++i) adders[first + i].add(row[first + i], x, terms[i]);
      return;
    }
    for_each_lane(x, [&](int lane, const Coords& y) {
      for (int i = 0; i < N; ++i) row[y[grouping.axis] * N + i] += get_lane(terms[i], lane);
    });
  }
};

/// On a GPU a team works for one group, so that its sums stay in registers.
template <int N, class Kernel>
struct SumOnGpu {
  using Bounds = typename Kernel::Bounds;
  Kernel kernel;
  /// Those of the even and the odd groups: the first two slices, or all sites.
  Traversal even, odd;
  int tasks;
  Grouping grouping;
  int groups;
  int teams;  ///< for each group
  GpuTotals totals;

  template <class Team>
  KOKKOS_FUNCTION void operator()(const Team& team) const {
    const int group = team.league_rank() % groups;
    Sums<N> own{};
    QUARKOS_KEEP_LOOP
    for (int n = team.league_rank() / groups * usual_team_size + team.team_rank(); n < even.size();
         n += teams * usual_team_size) {
      Coords x;
      if (!(group % 2 == 0 ? even.site(n, x) : odd.site(n, x))) continue;
      if (grouping.axis >= 0) x = hop(x, grouping.axis, group & ~1);
      QUARKOS_KEEP_LOOP
      for (int task = grouping.by_index ? group : 0; task < (grouping.by_index ? group + 1 : tasks);
           ++task) {
        BinnedSum::add_each(own.sums, kernel(x, task));
      }
    }
    TeamSums<N>::add_up(team, own, totals, group, teams);
  }
};

/// Enough to fill a GPU, with several sites for each thread where there are so many.
int teams_for_a_group(int sites, int groups);

/// The sites of the group with that number, if the groups are slices, and otherwise all.
Traversal sites_of_group(const Lattice& lattice, Sweep sweep, const Grouping& grouping, int group);

/// Puts this rank's N sums for each of its groups into `totals`. Before it waits for them, it calls
/// `meanwhile` with the place where later kernels of a GPU find their values, or with null.
template <int N, class Order, class Exec, class Kernel>
inline void sum_groups(const Exec& exec, const Lattice& lattice, const Fold& fold,
                       const KernelInfo& info, const Sweep& sweep, const Grouping& grouping,
                       const Kernel& kernel, BinnedSum* totals,
                       FunctionRef<void(const double*)> meanwhile) {
  const int groups = grouping.on_this_rank(lattice, sweep);
  const Work work = total_work(info, sweep, fold);
  if constexpr (is_host<Exec>) {
    using OwnAdder = AdderFor<BinnedSum, Kernel, typename Order::Place>;
    constexpr int gap = 3;  // or two threads would write to one cache line
    const InstanceOf<Exec> instance(exec);
    SumRows rows{nullptr, instance.threads(), groups * N + gap};
    const int adders_in_a_row = grouping.axis < 0 ? rows.size : 0;
    const std::size_t row_bytes =
        divide_up(sizeof(BinnedSum) * rows.count * rows.size, alignof(OwnAdder)) *
        alignof(OwnAdder);
    const Arena::Loan loan(*kept_for<SmallScratch<Exec>>(exec, lattice).arena, instance,
                           row_bytes + sizeof(OwnAdder) * rows.count * adders_in_a_row);
    rows.first = reinterpret_cast<BinnedSum*>(loan.data());
    const Order order(lattice, fold, sweep);
    launch(exec, *lattice.context(), info.name, work, rows.count,
           SumOnThreads<N, Order, Kernel>{kernel,
                                          {order, rows.count},
                                          sweep.tasks,
                                          grouping,
                                          rows,
                                          reinterpret_cast<OwnAdder*>(loan.data() + row_bytes),
                                          adders_in_a_row});
    meanwhile(nullptr);
    fence(exec, "quarkos::sums");
    rows.add_up(groups * N, totals);
  } else {
    const Traversal even = sites_of_group(lattice, sweep, grouping, 0);
    const int teams = teams_for_a_group(even.size(), groups);
    const GpuTotals prepared = prepare_totals(exec, lattice, groups * N);
    launch_teams(exec, *lattice.context(), info.name, work, teams * groups,
                 TeamSums<N>::scratch_bytes,
                 SumOnGpu<N, Kernel>{kernel, even, sites_of_group(lattice, sweep, grouping, 1),
                                     sweep.tasks, grouping, groups, teams, prepared});
    try {
      meanwhile(prepared.values);
    } catch (...) {
      fence(exec, "quarkos::sums");  // or these totals could arrive as those of the next sum
      throw;
    }
    wait_for_totals(exec, prepared, groups * N, totals);
  }
}

}  // namespace quarkos::detail
