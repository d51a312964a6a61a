#pragma once

#include <chrono>
#include <cstdint>
#include <numeric>

#include <quarkos/runtime/context.hpp>
#include <quarkos/runtime/detail/instance.hpp>
#include <quarkos/runtime/detail/tuning.hpp>

namespace quarkos::detail {

/// GPU threads that run in step, and so the number of sites that a GPU field stores side by side.
inline constexpr int warp_size = 32;

/// The launch bounds that a kernel asks for with a member type `Bounds`.
template <class Kernel>
struct BoundsOf {
  using type = Kokkos::LaunchBounds<128, 1>;
};
template <class Kernel>
requires requires { typename Kernel::Bounds; }
struct BoundsOf<Kernel> {
  using type = typename Kernel::Bounds;
};

/// Launch bounds that leave a thread the registers that it needs in each precision.
template <class Real, int BlocksInDouble, int BlocksInSingle>
using BoundsFor = Kokkos::LaunchBounds<128, sizeof(Real) == 8 ? BlocksInDouble : BlocksInSingle>;

/// Bounds for the tuner to try as well, from a member type `OtherBounds`. If they differ from the
/// first, a GPU's compiler builds the kernel twice.
template <class Kernel>
struct OtherBoundsOf : BoundsOf<Kernel> {};
template <class Kernel>
requires requires { typename Kernel::OtherBounds; }
struct OtherBoundsOf<Kernel> {
  using type = typename Kernel::OtherBounds;
};

/// The threads that bounds keep on a multiprocessor, which is all that caps their registers. Up to
/// 256 get as many as a thread can have.
template <class Bounds>
inline constexpr int resident_threads = Bounds::maxTperB* Bounds::minBperSM > 256
                                            ? static_cast<int>(Bounds::maxTperB* Bounds::minBperSM)
                                            : 256;

inline constexpr int usual_team_size = 128;

/// How a tuned kernel runs on a GPU.
struct TeamShape {
  int resident_threads;
  int team_size;
};

/// The resident threads that a kernel is compiled for. A host has no teams to choose.
struct TeamLimits {
  int usual = 0;
  int other = 0;

  /// Those of a TeamShape, in its order.
  Parameters parameters() const;
};

template <class Exec, class Kernel>
inline constexpr TeamLimits team_limits =
    is_host<Exec> ? TeamLimits{}
                  : TeamLimits{resident_threads<typename BoundsOf<Kernel>::type>,
                               resident_threads<typename OtherBoundsOf<Kernel>::type>};

/// Enters a launch in the context's counts.
class LaunchRecord {
 public:
  LaunchRecord(const Instance& instance, Context& context, const Work& work);
  void finish(const char* name) const;

 private:
  const Instance& m_instance;
  Ledger* m_profile = nullptr;  // unless the launch is timed
  Work m_work;
  std::chrono::steady_clock::time_point m_start;
};

/// Passes the functor as a kernel argument. Constant memory would serialise streams.
using LightWeight = Kokkos::Experimental::WorkItemProperty::HintLightWeight_t;

/// The one way into a kernel: runs `kernel(i)` for i < count, or reduces if given a result.
template <class Exec, class Kernel, class... Result>
inline void launch(const Exec& exec, Context& context, const char* name, const Work& work,
                   std::int64_t count, const Kernel& kernel, Result&... result) {
  using Policy = Kokkos::RangePolicy<Exec, Kokkos::IndexType<std::int64_t>,
                                     typename BoundsOf<Kernel>::type, LightWeight>;
  if (sizeof...(Result) == 0 && count <= 0) return;
  const InstanceOf<Exec> instance(exec);
  const LaunchRecord record(instance, context, work);
  if constexpr (sizeof...(Result) == 0) {
    Kokkos::parallel_for(name, Policy(exec, 0, count), kernel);
  } else {
    Kokkos::parallel_reduce(name, Policy(exec, 0, count), kernel, result...);
  }
  record.finish(name);
}

/// Runs `kernel(team)` for teams of the usual size, whose threads share so much scratch.
template <class Exec, class Kernel>
inline void launch_teams(const Exec& exec, Context& context, const char* name, const Work& work,
                         int teams, std::size_t scratch_bytes, const Kernel& kernel) {
  using Policy = Kokkos::TeamPolicy<Exec, typename BoundsOf<Kernel>::type, LightWeight>;
  const InstanceOf<Exec> instance(exec);
  const LaunchRecord record(instance, context, work);
  Kokkos::parallel_for(
      name,
      Policy(exec, teams, usual_team_size).set_scratch_size(0, Kokkos::PerTeam(scratch_bytes)),
      kernel);
  record.finish(name);
}

template <class Kernel>
struct InTeams {
  Kernel kernel;
  std::int64_t count;

  template <class Team>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Team& team) const {
    std::int64_t i = std::int64_t{team.league_rank()} * team.team_size() + team.team_rank();
    pin(i);  // or all that follows from the rank is kept in registers through the loop over teams
    if (i < count) kernel(i);
  }
};

/// One team may fill the bounds, so one compiled kernel serves every size that divides them.
template <int ResidentThreads, class Exec, class Kernel>
inline void run_in_teams(const Exec& exec, const char* name, std::int64_t count,
                         const Kernel& kernel, int team_size) {
  static_assert(ResidentThreads <= 1024, "a tuned kernel's bounds must fit one team");
  using Policy = Kokkos::TeamPolicy<Exec, Kokkos::LaunchBounds<ResidentThreads, 1>, LightWeight>;
  const int size = std::gcd(team_size, ResidentThreads);  // it may be meant for the other bounds
  const auto teams = static_cast<int>((count + size - 1) / size);
  Kokkos::parallel_for(name, Policy(exec, teams, size), InTeams<Kernel>{kernel, count});
}

/// The same launch in a shape that the tuner chose.
template <class Exec, class Kernel>
inline void launch(const Exec& exec, Context& context, const char* name, const Work& work,
                   std::int64_t count, const Kernel& kernel,
                   [[maybe_unused]] const TeamShape& shape) {
  if constexpr (is_host<Exec>) {
    launch(exec, context, name, work, count, kernel);
  } else {
    constexpr int usual = resident_threads<typename BoundsOf<Kernel>::type>;
    constexpr int other = resident_threads<typename OtherBoundsOf<Kernel>::type>;
    if (count <= 0) return;
    const InstanceOf<Exec> instance(exec);
    const LaunchRecord record(instance, context, work);
    if (shape.resident_threads == usual) {
      run_in_teams<usual>(exec, name, count, kernel, shape.team_size);
    } else {
      run_in_teams<other>(exec, name, count, kernel, shape.team_size);
    }
    record.finish(name);
  }
}

}  // namespace quarkos::detail
