#pragma once

/// \file
/// For the code that starts Kokkos on a user's behalf: the quarkos program, libquda and the
/// benchmarks. It deals out a node's cores and GPUs by what MPI and the system say, whatever the
/// launcher.

#include <mpi.h>
#include <sched.h>

#include <algorithm>
#include <cstdlib>
#include <string>
#include <vector>

#include <Kokkos_Core.hpp>

#ifdef KOKKOS_ENABLE_OPENMP
#include <omp.h>
#endif

namespace quarkos::program {

/// 1 for each core that this process may run on.
inline std::vector<int> usable_cores() {
  constexpr int most_cores = 8 * CPU_SETSIZE;
  std::vector<int> usable(most_cores);
  cpu_set_t set[most_cores / CPU_SETSIZE] = {};
  sched_getaffinity(0, sizeof set, set);
  for (int core = 0; core < most_cores; ++core)
    usable[core] = CPU_ISSET_S(core, sizeof set, set) ? 1 : 0;
#ifdef KOKKOS_ENABLE_OPENMP
  // Under OMP_PROC_BIND, this thread is already bound to the first of the process's places.
  for (int place = 0; place < omp_get_num_places(); ++place) {
    std::vector<int> cores(omp_get_place_num_procs(place));
    omp_get_place_proc_ids(place, cores.data());
    for (const int core : cores) usable.at(core) = 1;
  }
#endif
  return usable;
}

/// The threads for a rank, if each core is shared out equally among the ranks that may run on it.
inline int share_of_cores(const std::vector<int>& usable, MPI_Comm node) {
  std::vector<int> users = usable;
  MPI_Allreduce(MPI_IN_PLACE, users.data(), static_cast<int>(users.size()), MPI_INT, MPI_SUM, node);
  double share = 1e-9;  // for the rounding of thirds
  for (std::size_t core = 0; core < usable.size(); ++core) {
    if (usable[core] != 0) share += 1.0 / users[core];
  }
  return std::max(1, static_cast<int>(share));
}

/// The place of this rank among those that take turns at a node's GPUs. Jobs that split
/// MPI_COMM_WORLD cannot see each other, and count by their ranks in that.
inline int turn_on_node(MPI_Comm comm, MPI_Comm node) {
  int ranks = 0;
  int all_ranks = 0;
  MPI_Comm_size(comm, &ranks);
  MPI_Comm_size(MPI_COMM_WORLD, &all_ranks);
  int turn = 0;
  MPI_Comm_rank(ranks == all_ranks ? node : MPI_COMM_WORLD, &turn);
  return turn;
}

/// Kokkos, while this object lives.
class RunningKokkos {
 public:
  /// Collective. `options` are Kokkos' own. They and its environment variables override the choice
  /// of threads and GPU.
  explicit RunningKokkos(MPI_Comm comm, std::vector<std::string> options = {}) {
    MPI_Comm node = MPI_COMM_NULL;
    MPI_Comm_split_type(comm, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node);
    choose_threads(share_of_cores(usable_cores(), node));
    choose_gpu(turn_on_node(comm, node), options);
    MPI_Comm_free(&node);

    // Every rank would print Kokkos' advice on thread binding.
    options.insert(options.begin(), {"quarkos", "--kokkos-disable-warnings"});
    std::vector<char*> pointers(options.size() + 1);
    std::ranges::transform(options, pointers.begin(),
                           [](std::string& word) { return word.data(); });
    auto count = static_cast<int>(options.size());
    Kokkos::initialize(count, pointers.data());
  }
  RunningKokkos(const RunningKokkos&) = delete;
  RunningKokkos& operator=(const RunningKokkos&) = delete;
  ~RunningKokkos() { Kokkos::finalize(); }

 private:
  static bool is_set(const char* variable) { return std::getenv(variable) != nullptr; }

  static void choose_threads([[maybe_unused]] int share) {
#ifdef KOKKOS_ENABLE_OPENMP
    if (!is_set("OMP_NUM_THREADS")) omp_set_num_threads(std::min(share, omp_get_max_threads()));
#endif
  }

  static void choose_gpu([[maybe_unused]] int turn,
                         [[maybe_unused]] std::vector<std::string>& options) {
#ifdef KOKKOS_ENABLE_CUDA
    const bool chosen = is_set("KOKKOS_DEVICE_ID") || is_set("KOKKOS_MAP_DEVICE_ID_BY") ||
                        is_set("KOKKOS_VISIBLE_DEVICES") ||
                        std::ranges::any_of(options, [](const auto& option) {
                          return option.find("device-id") != std::string::npos;
                        });
    int gpus = 0;
    if (!chosen && cudaGetDeviceCount(&gpus) == cudaSuccess && gpus > 0)
      options.push_back("--kokkos-device-id=" + std::to_string(turn % gpus));
#endif
  }
};

}  // namespace quarkos::program
