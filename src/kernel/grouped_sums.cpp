#include <quarkos/kernel/detail/grouped_sums.hpp>

namespace quarkos::detail {

/// A team for each total.
struct MergeRows {
  SumRows rows;
  BinnedSum* totals;

  template <class Team>
  KOKKOS_FUNCTION void operator()(const Team& team) const {
    BinnedSum sum;
    for (int row = team.team_rank(); row < rows.count; row += usual_team_size)
      sum += rows[row][team.league_rank()];
    team.team_reduce(AddSums{{}, sum});
    if (team.team_rank() == 0) totals[team.league_rank()] = sum;
  }
};

template <class Exec>
void merge_rows(const Exec& exec, [[maybe_unused]] const Lattice& lattice, const SumRows& rows,
                int count, BinnedSum* totals) {
  const char* name = "quarkos::merge_sums";
  if constexpr (is_host<Exec>) {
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
    launch_teams(exec, *lattice.context(), name, {}, count,
                 MergeRows{rows, reinterpret_cast<BinnedSum*>(pinned.data())});
    fence(exec, name);
    std::memcpy(totals, pinned.data(), bytes);
  }
}

template void merge_rows(const Kokkos::DefaultExecutionSpace&, const Lattice&, const SumRows&, int,
                         BinnedSum*);
#ifdef KOKKOS_ENABLE_CUDA
template void merge_rows(const Kokkos::DefaultHostExecutionSpace&, const Lattice&, const SumRows&,
                         int, BinnedSum*);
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
