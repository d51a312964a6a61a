#include <quarkos/kernel/detail/grouped_sums.hpp>

#include <atomic>

#include "runtime/clock.hpp"

namespace quarkos::detail {

/// A team for each total.
struct MergeRows {
  SumRows rows;
  BinnedSum* totals;

  template <class Team>
  KOKKOS_FUNCTION void operator()(const Team& team) const {
    Sums<1> own{};
    for (int row = team.team_rank(); row < rows.count; row += usual_team_size)
      own.sums[0] += rows[row][team.league_rank()];
    TeamSums<1>::add_up(team, own, [&](int /*i*/, const BinnedSum& sum) {
      // Whole words, as the host takes one that has changed for complete.
      std::uint64_t words[sizeof sum / sizeof(std::uint64_t)];
      std::memcpy(words, &sum, sizeof sum);
      auto* to = reinterpret_cast<volatile std::uint64_t*>(totals + team.league_rank());
      for (const std::uint64_t word : words) *to++ = word;
    });
  }
};

namespace {

/// No eight bytes of a sum are all this: its bins would overflow, and its top is not negative.
constexpr int blank = 0x80;
static_assert(sizeof(BinnedSum) == 48, "each of its words must hold something that is never blank");

/// Watches blank memory until all its sums have arrived, which is sooner than a fence returns. It
/// gives up on a long queue, which is as well left to a fence, and so on a kernel that has failed.
[[maybe_unused]] bool poll_for_sums(const std::byte* sums, std::size_t bytes) {
  constexpr std::chrono::milliseconds patience(2);
  constexpr std::uint64_t blank_word = blank * (UINT64_MAX / UINT8_MAX);
  const auto* word = reinterpret_cast<const volatile std::uint64_t*>(sums);
  const auto* end = word + bytes / sizeof *word;
  for (const auto start = Clock::now(); word != end && Clock::now() - start < patience;) {
    while (word != end && *word != blank_word) ++word;
  }
  std::atomic_thread_fence(std::memory_order_acquire);
  return word == end;
}

}  // namespace

template <class Exec>
void merge_rows(const Exec& exec, [[maybe_unused]] const Lattice& lattice, const SumRows& rows,
                int count, BinnedSum* totals, FunctionRef<void()> meanwhile) {
  const char* name = "quarkos::merge_sums";
  if constexpr (is_host<Exec>) {
    meanwhile();
    fence(exec, name);
    for (int i = 0; i < count; ++i) {
      totals[i] = {};
      for (int row = 0; row < rows.count; ++row) totals[i] += rows[row][i];
    }
  } else {
    // Written straight to the host, they arrive sooner than a copy would start.
    auto& pinned = SmallScratch<Exec>::of(exec, lattice).results;
    const std::size_t bytes = count * sizeof(BinnedSum);
    if (pinned.size() < bytes) pinned = allocate<std::byte, PinnedSpace>(name, bytes);
    std::memset(pinned.data(), blank, bytes);
    launch_teams(exec, *lattice.context(), name, {}, count, TeamSums<1>::scratch_bytes,
                 MergeRows{rows, reinterpret_cast<BinnedSum*>(pinned.data())});
    meanwhile();
    if (!poll_for_sums(pinned.data(), bytes)) fence(exec, name);
    std::memcpy(totals, pinned.data(), bytes);
  }
}

template void merge_rows(const Kokkos::DefaultExecutionSpace&, const Lattice&, const SumRows&, int,
                         BinnedSum*, FunctionRef<void()>);
#ifdef KOKKOS_ENABLE_CUDA
template void merge_rows(const Kokkos::DefaultHostExecutionSpace&, const Lattice&, const SumRows&,
                         int, BinnedSum*, FunctionRef<void()>);
#endif

int teams_for_a_group(int sites, int groups) {
  constexpr int least_teams = 512;
  constexpr int sites_for_a_thread = 16;
  const int most = std::max(divide_up(sites, usual_team_size), 1);
  return std::min(
      {std::max(divide_up(least_teams, groups), most / sites_for_a_thread), most, 4 * least_teams});
}

Traversal sites_of_group(const Lattice& lattice, Sweep sweep, const Grouping& grouping, int group) {
  if (grouping.axis >= 0) {
    sweep.box.lower[grouping.axis] = group;
    sweep.box.upper[grouping.axis] = group + 1;
  }
  return {sweep, lattice.geometry().sites().origin_parity};
}

}  // namespace quarkos::detail
