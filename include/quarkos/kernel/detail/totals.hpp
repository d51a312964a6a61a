#pragma once

/// \file
/// Adds up what a kernel returns, exactly.

#include <array>
#include <complex>
#include <vector>

#include <quarkos/kernel/detail/engine.hpp>

namespace quarkos::detail {

/// How a kernel's result is a list of reals, and what its sum is for the caller.
template <class T>
struct Terms {
  static_assert(
      Arithmetic<T> || is_pack<T>,
      "quarkos: a sum's kernel returns a number, a Complex, or a Kokkos::Array of either");
  static constexpr int size = 1;
  using Total = double;

  KOKKOS_FORCEINLINE_FUNCTION static const T& at(const T& value, int /*i*/) { return value; }
  static Total total(const BinnedSum* sums) { return sums->value(); }
};

template <class T>
struct Terms<Complex<T>> {
  static constexpr int size = 2;
  using Total = std::complex<double>;

  KOKKOS_FORCEINLINE_FUNCTION static const T& at(const Complex<T>& value, int i) {
    return i == 0 ? value.re : value.im;
  }
  static Total total(const BinnedSum* sums) { return {sums[0].value(), sums[1].value()}; }
};

template <class T, std::size_t N>
struct Terms<Kokkos::Array<T, N>> {
  static constexpr int size = N * Terms<T>::size;
  using Total = std::array<typename Terms<T>::Total, N>;

  KOKKOS_FORCEINLINE_FUNCTION static const auto& at(const Kokkos::Array<T, N>& values, int i) {
    return Terms<T>::at(values[i / Terms<T>::size], i % Terms<T>::size);
  }
  static Total total(const BinnedSum* sums) {
    Total totals;
    for (std::size_t i = 0; i < N; ++i) totals[i] = Terms<T>::total(sums + i * Terms<T>::size);
    return totals;
  }
};

template <class Order, class Body>
struct AsReals {
  using Bounds = typename Body::Bounds;
  using Place = typename Order::Place;
  using Result = decltype(std::declval<const Body&>()(std::declval<const Place&>(), 0));

  struct List {
    Result result;
    KOKKOS_FORCEINLINE_FUNCTION const auto& operator[](int i) const {
      return Terms<Result>::at(result, i);
    }
  };

  Body body;

  KOKKOS_FORCEINLINE_FUNCTION List operator()(const Place& x, int task) const {
    return {body(x, task)};
  }
};

/// Which sum a term belongs to: that of its slice along an axis, that of its index, or the only
/// one.
struct Grouping {
  int axis = -1;
  bool by_index = false;

  int on_this_rank(const Lattice& lattice, const Sweep& sweep) const {
    return axis >= 0 ? lattice.local_extents()[axis] : by_index ? sweep.tasks : 1;
  }
};

/// Each worker fills one row of partial sums, which has N for each group.
template <int N, class Order, class Kernel>
struct SumOnThreads {
  Kernel kernel;
  Shares<Order> shares;
  int tasks;
  Grouping grouping;
  int row_size;
  BinnedSum* rows;

  KOKKOS_FUNCTION void operator()(std::int64_t worker) const {
    BinnedSum* row = rows + worker * row_size;
    for (int i = 0; i < row_size; ++i) row[i] = {};
    shares.visit(worker, [&](const typename Order::Place& x) {
      for (int task = 0; task < tasks; ++task) {
        const auto terms = kernel(x, task);
        for_each_lane(x, [&](int lane, const Coords& y) {
          const int group = grouping.axis >= 0 ? y[grouping.axis] : grouping.by_index ? task : 0;
          for (int i = 0; i < N; ++i) row[group * N + i] += get_lane(terms[i], lane);
        });
      }
    });
  }
};

/// On a GPU a thread works for one group, so that its sums stay in registers.
template <int N, class Kernel>
struct SumOnGpu {
  using Bounds = typename Kernel::Bounds;
  Kernel kernel;
  Checkerboard sites;
  Parity parity;
  int tasks;
  Grouping grouping;
  int row_size;
  int workers;
  BinnedSum* rows;

  KOKKOS_FUNCTION void operator()(std::int64_t thread) const {
    const auto worker = static_cast<int>(thread % workers);
    const auto group = static_cast<int>(thread / workers);
    Box box = sites.box;
    QUARKOS_UNROLL
    for (int axis = 0; axis < 4; ++axis) {
      if (axis == grouping.axis) box.upper[axis] = (box.lower[axis] = group) + 1;
    }
    Sums<N> own{};
    QUARKOS_KEEP_LOOP
    for (std::int64_t n = worker; n < box.volume(); n += workers) {
      const Coords x = box.site(n);
      if (!covers(parity, sites.parity(x))) continue;
      QUARKOS_KEEP_LOOP
      for (int task = grouping.by_index ? group : 0; task < (grouping.by_index ? group + 1 : tasks);
           ++task) {
        const auto terms = kernel(x, task);
        for (int i = 0; i < N; ++i) own.sums[i] += terms[i];
      }
    }
    for (int i = 0; i < N; ++i) rows[std::int64_t{worker} * row_size + group * N + i] = own.sums[i];
  }
};

/// Adds up the rows into the first, and copies that to `totals`. Compiled for each execution space.
template <class Exec>
void merge_rows(const Exec& exec, Context& context, BinnedSum* rows, int workers, int row_size,
                BinnedSum* totals);

/// Puts this rank's N sums for each of its groups into `totals`.
template <int N, class Order, class Exec, class Kernel>
inline void sum_groups(const Exec& exec, const Lattice& lattice, const Fold& fold,
                       const KernelInfo& info, const Sweep& sweep, const Grouping& grouping,
                       const Kernel& kernel, BinnedSum* totals) {
  const int groups = grouping.on_this_rank(lattice, sweep);
  const int row_size = groups * N;
  const InstanceOf<Exec> instance(exec);
  constexpr int gpu_threads = 1 << 16;
  const int workers =
      is_host<Exec>
          ? instance.threads()
          : warp_size * divide_up<int>(std::clamp<std::int64_t>(sweep.box.volume(), 1,
                                                                divide_up(gpu_threads, groups)),
                                       warp_size);
  const Arena::Loan loan(SmallScratch<Exec>::of(exec, lattice), instance,
                         sizeof(BinnedSum) * workers * row_size);
  auto* rows = reinterpret_cast<BinnedSum*>(loan.data());
  const Work work = total_work(info, sweep, fold);
  if constexpr (is_host<Exec>) {
    const Order order(lattice, fold, sweep);
    launch(exec, *lattice.context(), info.name, work, workers,
           SumOnThreads<N, Order, Kernel>{
               kernel, {order, workers}, sweep.tasks, grouping, row_size, rows});
  } else {
    launch(exec, *lattice.context(), info.name, work, std::int64_t{workers} * groups,
           SumOnGpu<N, Kernel>{kernel, lattice.geometry().sites(sweep.box), sweep.parity,
                               sweep.tasks, grouping, row_size, workers, rows});
  }
  merge_rows(exec, *lattice.context(), rows, workers, row_size, totals);
}

/// This rank's part of a loop's sums, for callers that add up several loops in one collective.
template <class Total = BinnedSum, class Exec, bool Indexed, class... Arguments>
inline auto local_sums(const Exec& exec, const Loop& loop, const Domain<Indexed>& domain,
                       const Arguments&... arguments) {
  const auto engine = engine_for(exec, loop, domain, arguments...);
  using Order = typename decltype(engine)::Order;
  return engine.run_once([&]<class Body>(const KernelInfo& info, const Sweep& sweep,
                                         const Fold& fold, const Body& body) {
    using Kernel = AsReals<Order, Body>;
    return sum_sweep<Sums<Terms<typename Kernel::Result>::size, Total>, Order>(
        exec, domain.lattice, fold, info, sweep, Kernel{body});
  });
}

/// Adds up over the ranks the `count` sums that `fill` sets on each. If it throws on one, all do.
std::vector<BinnedSum> sums_over_ranks(const Lattice& lattice, int count,
                                       FunctionRef<void(BinnedSum*)> fill);

/// A loop's totals over all ranks, one for each group. If `Single`, there is only one.
template <bool Single, class Exec, bool Indexed, class... Arguments>
inline auto totals_of(const Exec& exec, const Loop& loop, const Domain<Indexed>& domain,
                      const Grouping& grouping, const Arguments&... arguments) {
  const auto engine = engine_for(exec, loop, domain, arguments...);
  using Order = typename decltype(engine)::Order;
  return engine.run_once([&]<class Body>(const KernelInfo& info, const Sweep& sweep,
                                         const Fold& fold, const Body& body) {
    using Kernel = AsReals<Order, Body>;
    using Its = Terms<typename Kernel::Result>;
    const Lattice& lattice = domain.lattice;
    const bool sliced = grouping.axis >= 0;
    const int groups =
        sliced ? lattice.extents()[grouping.axis] : grouping.on_this_rank(lattice, sweep);
    const auto sums = sums_over_ranks(lattice, groups * Its::size, [&](BinnedSum* own) {
      // Kokkos' reduction is the quickest, but needs room for each thread's sums in a team's
      // memory.
      if constexpr (Single && Its::size <= 4) {
        std::ranges::copy(
            sum_sweep<Sums<Its::size>, Order>(exec, lattice, fold, info, sweep, Kernel{body}).sums,
            own);
      } else {
        const int first = sliced ? lattice.geometry().origin[grouping.axis] : 0;
        sum_groups<Its::size, Order>(exec, lattice, fold, info, sweep, grouping, Kernel{body},
                                     own + first * Its::size);
      }
    });
    std::vector<typename Its::Total> totals(groups);
    for (int group = 0; group < groups; ++group)
      totals[group] = Its::total(&sums[group * Its::size]);
    return totals;
  });
}

/// A maximum in the form of a sum. It keeps NaN.
struct Largest {
  double value = -HUGE_VAL;

  KOKKOS_FUNCTION Largest& operator+=(double term) {
    if (term > value || std::isnan(term)) value = term;
    return *this;
  }
  KOKKOS_FUNCTION Largest& operator+=(const Largest& other) { return *this += other.value; }
};

double largest_on_any_rank(const Lattice& lattice, double value);

}  // namespace quarkos::detail
