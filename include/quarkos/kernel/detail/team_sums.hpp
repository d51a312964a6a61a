#pragma once

/// \file
/// How the threads of a GPU add up their sums within one kernel. Each team adds to shared sums, and
/// the last one to finish hands those out.

#include <quarkos/algebra/detail/shared_sum.hpp>
#include <quarkos/lattice/detail/sum_sweep.hpp>

namespace quarkos::detail {

/// The memory for a list of sums, in groups that each have their own teams. A kernel leaves
/// `shared` and `finished_teams` as it finds them, at zero.
struct GpuTotals {
  SharedSum* shared;
  int* finished_teams;  ///< of each group
  double* values;       ///< for the kernels that follow
  BinnedSum* on_host;   ///< written directly, they arrive sooner than a copy would start
};

/// That memory, which the lattice keeps, ready for one kernel. Compiled for a GPU.
template <class Exec>
GpuTotals prepare_totals(const Exec& exec, const Lattice& lattice, int count);

/// Returns with the `totals` of that kernel, while later ones may still run. Compiled for a GPU.
template <class Exec>
void wait_for_totals(const Exec& exec, const GpuTotals& prepared, int count, BinnedSum* totals);

/// For N sums in each group, and teams of the usual size. Kokkos' own reduction would have every
/// thread work on every sum, and takes twice as long.
template <int N>
class TeamSums {
  // The scratch has a row of bins for each thread, and a warp has a thread for each column.
  static constexpr int bins = BinnedSum::bins;
  static constexpr int at_once = N < warp_size / bins ? N : warp_size / bins;
  static constexpr int pitch = at_once * bins + 1;  // odd, so that rows start in different banks

 public:
  static constexpr std::size_t scratch_bytes = sizeof(PlacedBin) * usual_team_size * pitch;

  /// All threads of the group's `teams` call it once.
  template <class Team>
  KOKKOS_FORCEINLINE_FUNCTION static void add_up(const Team& team, const Sums<N>& own,
                                                 const GpuTotals& totals, int group, int teams) {
    const int first = group * N;
    add_to(team, own, totals.shared + first);
    if (!is_last(team, totals.finished_teams + group, teams)) return;
    QUARKOS_KEEP_LOOP
    for (int i = first + team.team_rank(); i < first + N; i += usual_team_size) {
      const BinnedSum sum = totals.shared[i].total();
      send_to_host(totals.on_host + i, sum);
      totals.values[i] = sum.value();
    }
    team.team_barrier();
    static_assert(PlacedBin::places <= usual_team_size);
    QUARKOS_UNROLL
    for (int i = 0; i < N; ++i) totals.shared[first + i].clear(team.team_rank());
  }

 private:
  template <class Team>
  KOKKOS_FORCEINLINE_FUNCTION static void add_to(const Team& team, const Sums<N>& own,
                                                 SharedSum* shared) {
    auto* scratch =
        static_cast<PlacedBin*>(team.team_shmem().get_shmem(std::size_t{scratch_bytes}));
    const int row = team.team_rank();
    const int column = row % warp_size;
    PlacedBin* of_warp = scratch + (row - column) * pitch + column;
    QUARKOS_UNROLL
    for (int first = 0; first < N; first += at_once) {
      const int count = N - first < at_once ? N - first : at_once;
      if (first > 0) team.team_barrier();
      QUARKOS_UNROLL
      for (int k = 0; k < count; ++k) {
        shared[first + k].add_not_finite(own.sums[first + k]);
        QUARKOS_UNROLL
        for (int bin = 0; bin < bins; ++bin) {
          const PlacedBin placed(own.sums[first + k], bin);
          scratch[row * pitch + k * bins + placed.slot()] = placed;
        }
      }
      team.team_barrier();
      if (column < count * bins) *of_warp = sum_of(of_warp, warp_size, pitch);
      team.team_barrier();
      if (row < count * bins)
        shared[first + row / bins].add(
            sum_of(of_warp, usual_team_size / warp_size, warp_size * pitch));
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION static PlacedBin sum_of(const PlacedBin* parts, int count,
                                                      int stride) {
    PlacedBin sum = *parts;
    for (int part = 1; part < count; ++part) sum += parts[std::ptrdiff_t{part} * stride];
    return sum;
  }

  /// The first fence puts a team's additions before its count. The second puts the last team's
  /// reads after all counts, so it sees what all have added.
  template <class Team>
  KOKKOS_FORCEINLINE_FUNCTION static bool is_last(const Team& team, int* finished, int teams) {
    Kokkos::memory_fence();
    team.team_barrier();
    int earlier = 0;
    if (team.team_rank() == 0) {
      earlier = Kokkos::atomic_fetch_add(finished, 1);
      if (earlier == teams - 1) {
        *finished = 0;
        Kokkos::memory_fence();
      }
    }
    team.team_broadcast(earlier, 0);
    return earlier == teams - 1;
  }

  /// In whole words, as the host takes one that has changed for complete.
  KOKKOS_FORCEINLINE_FUNCTION static void send_to_host(BinnedSum* to, const BinnedSum& sum) {
    std::uint64_t words[sizeof sum / sizeof(std::uint64_t)];
    std::memcpy(words, &sum, sizeof sum);
    auto* next = reinterpret_cast<volatile std::uint64_t*>(to);
    for (const std::uint64_t word : words) *next++ = word;
  }
};

}  // namespace quarkos::detail
