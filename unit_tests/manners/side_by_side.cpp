// Two lattices at work together give what each gives alone.

#include <array>

#include "manners/instances.hpp"

namespace quarkos::test {
namespace {

/// A halo exchange around a force, in steps between which other work can run.
class Job : Inputs {
 public:
  static constexpr int steps = 5;

  Job(const DefaultSpace& instance, const Coords& extents, MPI_Comm comm)
      : Inputs(instance, extents, comm, /*tuning=*/false) {}

  void run(int step) {
    if (step == 0) m_halo.start(source);
    if (step == 1) m_hisq.smear(links);
    if (step == 2) m_hisq.add_force(m_momentum, {{source}});
    if (step == 3) m_halo.finish();
    if (step == 4) m_halo.unpack(m_extended);
  }

  /// The force's norm, and that of the ghosts beyond the upper time face.
  std::array<double, 2> results() const {
    exec.fence();
    const Mirror mirror(m_extended);
    const Box ghosts = lattice.geometry().ghosts(Axis::t, Side::upper).box;
    double sum = 0;
    for (int n = 0; n < ghosts.volume(); ++n)
      sum += std::norm(mirror.get(ghosts.site(n), 0).entries[0]);
    return {norm2(exec, m_momentum), sum};
  }

 private:
  VectorField<double> m_extended{exec, lattice, {.border = lattice.border(1)}};
  Halo<VectorField<double>> m_halo{exec, m_extended};
  Hisq<double> m_hisq{exec, lattice};
  MomentumField<double> m_momentum{exec, lattice};
};

std::array<double, 2> alone(const Coords& extents, MPI_Comm comm) {
  Job job({}, extents, comm);
  for (int step = 0; step < Job::steps; ++step) job.run(step);
  const auto results = job.results();
  EXPECT_THAT(results, testing::Each(testing::Gt(0)));
  return results;
}

void expect_no_interference(MPI_Comm other_comm, const Coords& other_extents) {
  const Coords extents{4, 4, 4, 6};
  Job first(own_instance(), extents, MPI_COMM_WORLD);
  Job second(own_instance(), other_extents, other_comm);
  for (int step = 0; step < Job::steps; ++step) {
    first.run(step);
    second.run(step);
  }
  EXPECT_EQ(first.results(), alone(extents, MPI_COMM_WORLD));
  EXPECT_EQ(second.results(), alone(other_extents, other_comm));
}

TEST(SideBySide, OnTwoInstances) {
  QUARKOS_SKIP_WITHOUT_INSTANCES();
  expect_no_interference(MPI_COMM_WORLD, {4, 2, 4, 12});
}

TEST(SideBySide, OnOverlappingCommunicators) {
  int rank = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm half = MPI_COMM_NULL;
  MPI_Comm_split(MPI_COMM_WORLD, rank % 2, -rank, &half);
  expect_no_interference(half, {2, 4, 4, 4 + 4 * (rank % 2)});
  MPI_Comm_free(&half);
}

}  // namespace
}  // namespace quarkos::test
