#include <quarkos/kernel/detail/grouped_sums.hpp>

namespace quarkos::detail {

void SumRows::add_up(int sums, BinnedSum* totals) const {
  for (int i = 0; i < sums; ++i) {
    totals[i] = {};
    for (int row = 0; row < count; ++row) totals[i] += (*this)[row][i];
  }
}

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
