// What the programs and the halos learn of the machine.

#include <numeric>

#include "halo/gpu_aware.hpp"
#include "program/start.hpp"
#include "support/lattices.hpp"

namespace quarkos::test {
namespace {

int world_rank() {
  int rank = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  return rank;
}

int share_of(int first, int count) {
  std::vector<int> usable(64);
  std::fill_n(usable.begin() + first, count, 1);
  return program::share_of_cores(usable, MPI_COMM_WORLD);
}

TEST(Cores, AreSharedAmongTheRanksThatMayRunOnThem) {
  EXPECT_EQ(share_of(8, 12), 12 / world_size());  // one CPU set for the job, on a larger node
  EXPECT_EQ(share_of(5 * world_rank(), 5), 5);    // one for each rank
  EXPECT_EQ(share_of(0, 1), 1);
}

TEST(Cores, AreThoseOfTheProcessesCpuSet) {
  cpu_set_t before;
  ASSERT_EQ(sched_getaffinity(0, sizeof before, &before), 0);
  cpu_set_t one;
  CPU_ZERO(&one);
  const int core = sched_getcpu();
  CPU_SET(core, &one);
  ASSERT_EQ(sched_setaffinity(0, sizeof one, &one), 0);
  const std::vector<int> usable = program::usable_cores();
  sched_setaffinity(0, sizeof before, &before);
  EXPECT_EQ(usable[core], 1);
#ifdef KOKKOS_ENABLE_OPENMP
  if (omp_get_num_places() > 0) GTEST_SKIP() << "OMP_PROC_BIND adds the other threads' cores";
#endif
  EXPECT_EQ(std::reduce(usable.begin(), usable.end()), 1);
}

TEST(Gpus, GoToTheRanksOfANodeInTurn) {
  // Nodes of two ranks
  MPI_Comm node = MPI_COMM_NULL;
  MPI_Comm_split(MPI_COMM_WORLD, world_rank() / 2, 0, &node);
  EXPECT_EQ(program::turn_on_node(MPI_COMM_WORLD, node), world_rank() % 2);
  MPI_Comm_free(&node);
  // A job for each rank
  EXPECT_EQ(program::turn_on_node(MPI_COMM_SELF, MPI_COMM_SELF), world_rank());
}

TEST(Mpi, SaysWhetherItIsGpuAware) {
#if defined(OPEN_MPI) || defined(MPIX_GPU_SUPPORT_CUDA)
  EXPECT_TRUE(detail::mpi_is_gpu_aware().has_value());
#else
  GTEST_SKIP() << "this MPI has no such query";
#endif
}

}  // namespace
}  // namespace quarkos::test
