#pragma once

/// \file
/// Adds up what `kernel(site, task)` returns over a box.

#include <type_traits>
#include <utility>

#include <quarkos/algebra/detail/binned_sum.hpp>
#include <quarkos/lattice/detail/sweep.hpp>

namespace quarkos::detail {

template <int N, class Sum = BinnedSum>
struct Sums {
  using Total = Sum;
  static constexpr int size = N;
  Total sums[N];

  KOKKOS_FUNCTION Sums& operator+=(const Sums& other) {
    for (int i = 0; i < N; ++i) sums[i] += other.sums[i];
    return *this;
  }
};

/// Adds a term for each site to a total, which is whole after `finish`.
template <class Total, class Term>
struct Adder {
  template <class Place>
  KOKKOS_FORCEINLINE_FUNCTION void add(Total& total, const Place& x, const Term& term) {
    Total sum = total;
    for_each_lane(x, [&](int lane, const Coords& /*y*/) { sum += get_lane(term, lane); });
    total = sum;
  }
  KOKKOS_FORCEINLINE_FUNCTION void finish(Total& /*total*/) {}
};

template <AnyOf<Pack<float>, Pack<double>, WidePack> Term>
struct Adder<BinnedSum, Term> {
  LaneDigits<LaneOf<Term>> digits;

  template <class Place>
  KOKKOS_FORCEINLINE_FUNCTION void add(BinnedSum& total, const Place& x, Term terms) {
    for (LaneMask idle = Place::all_lanes & ~x.active; idle != 0; idle &= idle - 1)
      set_lane(terms, lowest_bit(idle), 0);
    digits.add(total, terms);
  }
  KOKKOS_FORCEINLINE_FUNCTION void finish(BinnedSum& total) { digits.move_to(total); }
};

/// For one of the numbers that a kernel returns.
template <class Total, class Kernel, class Place>
using AdderFor = Adder<Total, std::remove_cvref_t<decltype(std::declval<const Kernel&>()(
                                  std::declval<const Place&>(), 0)[0])>>;

/// The places are a host's Shares, or a GPU's Traversal.
template <class Totals, class Places, class Kernel>
struct SumSweep : Reduction<Totals> {
  using Bounds = typename BoundsOf<Kernel>::type;
  using Place = typename Places::Place;
  using Adders = AdderFor<typename Totals::Total, Kernel, Place>[Totals::size];
  Kernel kernel;
  Places places;
  int tasks;

  KOKKOS_FUNCTION void operator()(std::int64_t n, Totals& total) const {
    Adders adders;
    if constexpr (std::is_same_v<Places, Traversal>) {
      Coords x;
      if (places.site(static_cast<int>(n), x)) add(adders, total, x);
    } else {
      Totals own = total;  // a copy, to stay in registers
      places.visit(n, [&](const Place& x) QUARKOS_INLINE_LAMBDA { add(adders, own, x); });
      total = own;
    }
    for (int i = 0; i < Totals::size; ++i) adders[i].finish(total.sums[i]);
  }

  KOKKOS_FORCEINLINE_FUNCTION void add(Adders& adders, Totals& total, const Place& x) const {
    QUARKOS_KEEP_LOOP
    for (int task = 0; task < tasks; ++task) {
      const auto terms = kernel(x, task);
      for (int i = 0; i < Totals::size; ++i) adders[i].add(total.sums[i], x, terms[i]);
    }
  }
};

/// This rank's totals of the numbers that `kernel(site, task)` returns.
template <class Totals, class Order, class Exec, class Kernel>
inline Totals sum_sweep(const Exec& exec, const Lattice& lattice, const Fold& fold,
                        const KernelInfo& info, const Sweep& sweep, const Kernel& kernel) {
  const Order order(lattice, fold, sweep);
  const Work work = total_work(info, sweep, fold);
  Totals total;
  if constexpr (is_host<Exec>) {
    const int shares = InstanceOf<Exec>(exec).threads();
    launch(exec, *lattice.context(), info.name, work, shares,
           SumSweep<Totals, Shares<Order>, Kernel>{{}, kernel, {order, shares}, sweep.tasks},
           total);
  } else {
    launch(exec, *lattice.context(), info.name, work, order.size(),
           SumSweep<Totals, Traversal, Kernel>{{}, kernel, order, sweep.tasks}, total);
  }
  return total;
}

}  // namespace quarkos::detail
