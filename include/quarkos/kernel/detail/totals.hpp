#pragma once

/// \file
/// Adds up what a kernel returns, exactly.

#include <array>
#include <complex>
#include <vector>

#include <quarkos/kernel/detail/engine.hpp>
#include <quarkos/kernel/detail/grouped_sums.hpp>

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
///
/// `meanwhile(values)` queues other loops, but no sums, which a GPU runs while the totals reach the
/// host and the other ranks. If no axis is split, a GPU may have them already. Then those loops'
/// kernels can read their reals at `values`, which is otherwise null. Forced halos count as split,
/// as they stand in for a job of several ranks.
template <bool Single, class Exec, bool Indexed, class... Arguments>
inline auto totals_of(const Exec& exec, const Loop& loop, const Domain<Indexed>& domain,
                      const Grouping& grouping, FunctionRef<void(const double*)> meanwhile,
                      const Arguments&... arguments) {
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
        meanwhile(nullptr);
      } else {
        const int first = sliced ? lattice.geometry().origin[grouping.axis] : 0;
        sum_groups<Its::size, Order>(exec, lattice, fold, info, sweep, grouping, Kernel{body},
                                     own + first * Its::size, [&](const double* values) {
                                       meanwhile(lattice.border(1) == Coords{} ? values : nullptr);
                                     });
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
