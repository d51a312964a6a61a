#pragma once

/// \file
/// Joins a kernel to its declarations, and runs it.

#include <tuple>
#include <utility>

#include <quarkos/field/detail/order.hpp>
#include <quarkos/kernel/detail/declared.hpp>
#include <quarkos/kernel/detail/repeatable.hpp>
#include <quarkos/lattice/detail/tuned_sweep.hpp>

namespace quarkos::detail {

/// A kernel with a member `unchecked` gets bare places and raw accessors. That is for the library's
/// heaviest, which multiply matrices where they lie and compute into borders.
template <class Kernel>
concept Unchecked = Kernel::unchecked;

template <class Kernel>
concept OnSingleSites = Kernel::single_sites;

/// On a GPU a stencil is compiled again for the sites without ghosts, unless it says `one_version`.
template <class Kernel>
concept InOneVersion = Kernel::one_version;

template <class Kernel>
concept Prefetches = Kernel::prefetches;

template <class Declared>
concept HasReach = Declared::has_reach;

template <class F>
inline constexpr int real_bytes_of = sizeof(typename F::real_type);
template <>
inline constexpr int real_bytes_of<void> = 0;

/// The first declaration in the widest precision. The loop computes in that, and on its packs.
template <class... Declared>
constexpr std::size_t leader_of() {
  constexpr std::array<int, sizeof...(Declared) + 1> precisions{
      real_bytes_of<typename Declared::field_type>...};
  std::size_t leader = 0;
  for (std::size_t i = 0; i < precisions.size(); ++i) {
    if (precisions[i] > precisions[leader]) leader = i;
  }
  return leader;
}

template <std::size_t I, class T>
struct Nth {
  T value;
};

/// `kernel(place, task)`, as sweeps call it.
template <class Real, bool Indexed, class Kernel, class Numbers, class... Handed>
struct Body;

template <class Real, bool Indexed, class Kernel, std::size_t... I, class... Handed>
struct Body<Real, Indexed, Kernel, std::index_sequence<I...>, Handed...> : Nth<I, Handed>... {
  using Bounds = typename BoundsOf<Kernel>::type;
  using OtherBounds = typename OtherBoundsOf<Kernel>::type;
  static constexpr int warps_per_task = detail::warps_per_task<Kernel>;

  Kernel kernel;
  Geometry geometry;

  template <class Place>
  KOKKOS_FORCEINLINE_FUNCTION auto operator()(const Place& at, int task) const {
    if constexpr (Unchecked<Kernel>) {
      return call(at, task);
    } else {
      return call(Site<Place, Real>(at, geometry), task);
    }
  }

  template <class X>
  KOKKOS_FORCEINLINE_FUNCTION auto call(const X& x, [[maybe_unused]] int task) const {
    if constexpr (Indexed) {
      return kernel(x, task, static_cast<const Nth<I, Handed>&>(*this).value...);
    } else {
      return kernel(x, static_cast<const Nth<I, Handed>&>(*this).value...);
    }
  }
};

/// Runs a kernel on the sites outside a box.
template <class Kernel>
struct Outside {
  using Bounds = typename BoundsOf<Kernel>::type;
  Kernel kernel;
  Box box;

  template <class Place>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(Place x, int task) const {
    if (box.upper == box.lower || keep_outside(x, box)) kernel(x, task);
  }
};

/// A declaration, bound where it stands: some cannot be moved.
template <std::size_t I, class Bound>
struct NthBound : Bound {
  using Bound::Bound;
};

/// One call of a loop.
template <class Exec, bool Indexed, class Kernel, class Numbers, class... Declared>
class Engine;

template <class Exec, bool Indexed, class Kernel, std::size_t... I, class... Declared>
class Engine<Exec, Indexed, Kernel, std::index_sequence<I...>, Declared...> {
  static_assert((!std::is_void_v<typename Declared::field_type> || ...),
                "quarkos: a loop must declare at least one field, before its kernel");
  static constexpr std::size_t leader = leader_of<Declared...>();
  using Leader = typename std::tuple_element_t<leader, std::tuple<Declared...>>::field_type;
  static constexpr bool fetches = (Declared::fetches || ...);
  static constexpr bool is_pointwise = !Unchecked<Kernel> && !(HasReach<Declared> || ...);

  struct AllBound : NthBound<I, typename BoundOf<Exec, Declared>::type>... {
    AllBound(Call<Exec>& call, const Declared&... declared)
        : NthBound<I, typename BoundOf<Exec, Declared>::type>(declared, call)... {}
  };

 public:
  using Real = typename Leader::real_type;
  using OrderOfPacks = std::conditional_t<
      is_pointwise, InStorageOrder<Real>,
      std::conditional_t<Prefetches<Kernel>, InLookingPacks<Real>, InPacks<Real>>>;
  using Order =
      std::conditional_t<OnSingleSites<Kernel> || std::is_same_v<OrderFor<Exec, Leader>, OneByOne>,
                         OneByOne, OrderOfPacks>;

  Engine(const Exec& exec, const Loop& loop, const Domain<Indexed>& domain, const Kernel& kernel,
         const Declared&... declared)
      : m_loop(loop),
        m_kernel(kernel),
        m_uses(uses_of(loop.name(), declared...)),
        m_plan(loop, domain.lattice, domain.sweep, m_uses, !Unchecked<Kernel>),
        m_fold(fold_for<Order>(*std::get<leader>(std::tie(declared...)).any_field())),
        m_call{exec, domain.lattice, loop.name()},
        m_bound(m_call, declared...) {
    m_call.tables.upload(domain.lattice);
  }

  void run() const {
    if constexpr (!fetches) {
      run_part(m_plan.info, m_plan.sweep, body<false>(), 0);
    } else {
      m_plan.run_around(
          InstanceOf<Exec>(m_call.exec), is_host<Exec>, m_fold, m_call.exchanges, tuned(),
          [&] { pack(); },
          [&](const KernelInfo& info, const Sweep& sweep, const Box& left_out, bool with_ghosts) {
            if constexpr (!is_host<Exec> && !InOneVersion<Kernel>) {
              if (!with_ghosts) return run_part(info, sweep, body<false>(), 0);
            }
            run_part(info, sweep, Outside<decltype(body<true>())>{body<true>(), left_out},
                     static_cast<int>(left_out.volume()));
          });
    }
  }

  /// For a sum, which waits for all ghosts and runs once. Gives `sum(info, sweep, fold, body)`.
  template <class Sum>
  auto run_once(const Sum& sum) const {
    if constexpr (fetches) {
      pack();
      exchange_around(InstanceOf<Exec>(m_call.exec), is_host<Exec>, m_call.exchanges, [] {});
    }
    return sum(m_plan.info, m_plan.sweep, m_fold, body<true>());
  }

 private:
  static std::vector<Use> uses_of(const char* call, const Declared&... declared) {
    std::vector<Use> uses;
    uses.reserve(sizeof...(Declared));
    (declared.describe(call, uses), ...);
    return uses;
  }

  template <std::size_t Which, class Bound>
  static const Bound& nth(const NthBound<Which, Bound>& bound) {
    return bound;
  }

  void pack() const { (nth<I>(m_bound).pack(), ...); }

  template <bool WithGhosts>
  auto body() const {
    return make_body(nth<I>(m_bound).template hand<!Unchecked<Kernel>, WithGhosts>()...);
  }

  template <class... Handed>
  auto make_body(const Handed&... handed) const {
    return Body<Real, Indexed, Kernel, std::index_sequence<I...>, Handed...>{
        {handed}..., m_kernel, m_call.lattice.geometry()};
  }

  bool tuned() const {
    return m_loop.tuning().value_or(m_plan.reads_neighbors &&
                                    (Unchecked<Kernel> || Repeatable<Kernel>));
  }

  template <class Whole>
  void run_part(const KernelInfo& info, const Sweep& sweep, const Whole& whole,
                int left_out) const {
    const auto launch_with = [&](const Sweep& tiled, const TeamShape& shape) {
      run_sweep<Order>(m_call.exec, m_call.lattice, m_fold, info, tiled, whole, shape);
    };
    constexpr TeamLimits limits = team_limits<Exec, Whole>;
    if (!tuned()) return launch_with(sweep, {limits.usual, usual_team_size});
    run_tuned_sweep(InstanceOf<Exec>(m_call.exec), m_call.lattice, info.name,
                    m_plan.tuning().with("left_out", left_out), sweep, m_fold, limits, launch_with);
  }

  const Loop& m_loop;
  const Kernel& m_kernel;
  std::vector<Use> m_uses;
  LoopPlan m_plan;
  Fold m_fold;
  Call<Exec> m_call;
  AllBound m_bound;
};

template <class Exec, bool Indexed, class Arguments, std::size_t... I>
inline auto make_engine(const Exec& exec, const Loop& loop, const Domain<Indexed>& domain,
                        const Arguments& arguments, std::index_sequence<I...> /*declarations*/) {
  using Kernel = std::remove_cvref_t<std::tuple_element_t<sizeof...(I), Arguments>>;
  return Engine<Exec, Indexed, Kernel, std::index_sequence<I...>,
                std::remove_cvref_t<std::tuple_element_t<I, Arguments>>...>(
      exec, loop, domain, std::get<sizeof...(I)>(arguments), std::get<I>(arguments)...);
}

/// For the arguments of a public loop: declarations, and then the kernel.
template <class Exec, bool Indexed, class... Arguments>
inline auto engine_for(const Exec& exec, const Loop& loop, const Domain<Indexed>& domain,
                       const Arguments&... arguments) {
  return make_engine(exec, loop, domain, std::tie(arguments...),
                     std::make_index_sequence<sizeof...(Arguments) - 1>());
}

}  // namespace quarkos::detail
