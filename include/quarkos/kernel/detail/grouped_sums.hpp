#pragma once

/// \file
/// Sums whose number is known only at run time. Each host thread, or each team of a GPU, fills a
/// row of partial sums with N for each group, and then the rows are added.

#include <algorithm>
#include <new>

#include <quarkos/kernel/detail/small_scratch.hpp>
#include <quarkos/lattice/detail/sum_sweep.hpp>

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

/// Adds up N sums over a team of the usual size, through its scratch. Kokkos' own reduction would
/// have every thread work on every sum, and takes a GPU twice as long.
template <int N>
struct TeamSums {
  static constexpr int at_once = N < 6 ? N : 6;
  static constexpr std::size_t scratch_bytes = sizeof(BinnedSum) * usual_team_size * at_once;

  /// Calls `take(i, total)` on one thread for each sum.
  template <class Team, class Take>
  KOKKOS_FORCEINLINE_FUNCTION static void add_up(const Team& team, const Sums<N>& own,
                                                 const Take& take) {
    constexpr int threads_for_a_sum = 4 * 4;  // then 4, then 1
    static_assert(at_once * threads_for_a_sum <= usual_team_size);
    auto* scratch =
        static_cast<BinnedSum*>(team.team_shmem().get_shmem(std::size_t{scratch_bytes}));
    const int i = team.team_rank() / threads_for_a_sum;
    const int thread = team.team_rank() % threads_for_a_sum;
    QUARKOS_UNROLL
    for (int first = 0; first < N; first += at_once) {
      if (first > 0) team.team_barrier();
      QUARKOS_UNROLL
      for (int k = 0; k < at_once && first + k < N; ++k)
        scratch[k * usual_team_size + team.team_rank()] = own.sums[first + k];
      QUARKOS_KEEP_LOOP
      for (int from = usual_team_size, to = threads_for_a_sum; to > 0; from = to, to /= 4) {
        team.team_barrier();
        if (i >= at_once || first + i >= N || thread >= to) continue;
        BinnedSum* parts = scratch + i * usual_team_size + thread;
        BinnedSum sum = parts[0];
        QUARKOS_KEEP_LOOP
        for (int part = to; part < from; part += to) sum += parts[part];
        parts[0] = sum;
        if (to == 1) take(first + i, sum);
      }
    }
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
  SumRows rows;

  template <class Team>
  KOKKOS_FUNCTION void operator()(const Team& team) const {
    const int row = team.league_rank() / groups;
    const int group = team.league_rank() % groups;
    Sums<N> own{};
    QUARKOS_KEEP_LOOP
    for (int n = row * usual_team_size + team.team_rank(); n < even.size();
         n += rows.count * usual_team_size) {
      Coords x;
      if (!(group % 2 == 0 ? even.site(n, x) : odd.site(n, x))) continue;
      if (grouping.axis >= 0) x = hop(x, grouping.axis, group & ~1);
      QUARKOS_KEEP_LOOP
      for (int task = grouping.by_index ? group : 0; task < (grouping.by_index ? group + 1 : tasks);
           ++task) {
        const auto terms = kernel(x, task);
        for (int i = 0; i < N; ++i) own.sums[i] += terms[i];
      }
    }
    TeamSums<N>::add_up(team, own,
                        [&](int i, const BinnedSum& sum) { rows[row][group * N + i] = sum; });
  }
};

/// Calls `meanwhile`, waits, and puts the first `count` sums of all rows into `totals`. Compiled
/// for each execution space.
template <class Exec>
void merge_rows(const Exec& exec, const Lattice& lattice, const SumRows& rows, int count,
                BinnedSum* totals, FunctionRef<void()> meanwhile);

/// Enough to fill a GPU, with several sites for each thread where there are so many.
int teams_for_a_group(int sites, int groups);

/// The sites of the group with that number, if the groups are slices, and otherwise all.
Traversal sites_of_group(const Lattice& lattice, Sweep sweep, const Grouping& grouping, int group);

/// Puts this rank's N sums for each of its groups into `totals`.
template <int N, class Order, class Exec, class Kernel>
inline void sum_groups(const Exec& exec, const Lattice& lattice, const Fold& fold,
                       const KernelInfo& info, const Sweep& sweep, const Grouping& grouping,
                       const Kernel& kernel, BinnedSum* totals, FunctionRef<void()> meanwhile) {
  const int groups = grouping.on_this_rank(lattice, sweep);
  const InstanceOf<Exec> instance(exec);
  const Traversal first = sites_of_group(lattice, sweep, grouping, 0);
  constexpr int gap = 3;  // or two host threads would write to one cache line
  SumRows rows{nullptr,
               is_host<Exec> ? instance.threads() : teams_for_a_group(first.size(), groups),
               groups * N + (is_host<Exec> ? gap : 0)};
  using OwnAdder = AdderFor<BinnedSum, Kernel, typename Order::Place>;
  const int adders_in_a_row = is_host<Exec> && grouping.axis < 0 ? rows.size : 0;
  const std::size_t row_bytes =
      divide_up(sizeof(BinnedSum) * rows.count * rows.size, alignof(OwnAdder)) * alignof(OwnAdder);
  const Arena::Loan loan(*SmallScratch<Exec>::of(exec, lattice).arena, instance,
                         row_bytes + sizeof(OwnAdder) * rows.count * adders_in_a_row);
  rows.first = reinterpret_cast<BinnedSum*>(loan.data());
  const Work work = total_work(info, sweep, fold);
  if constexpr (is_host<Exec>) {
    const Order order(lattice, fold, sweep);
    launch(exec, *lattice.context(), info.name, work, rows.count,
           SumOnThreads<N, Order, Kernel>{kernel,
                                          {order, rows.count},
                                          sweep.tasks,
                                          grouping,
                                          rows,
                                          reinterpret_cast<OwnAdder*>(loan.data() + row_bytes),
                                          adders_in_a_row});
  } else {
    launch_teams(exec, *lattice.context(), info.name, work, rows.count * groups,
                 TeamSums<N>::scratch_bytes,
                 SumOnGpu<N, Kernel>{kernel, first, sites_of_group(lattice, sweep, grouping, 1),
                                     sweep.tasks, grouping, groups, rows});
  }
  merge_rows(exec, lattice, rows, groups * N, totals, meanwhile);
}

}  // namespace quarkos::detail
