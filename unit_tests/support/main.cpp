// Runs the tests on all ranks. Rank 0 prints the usual report, and the others only their failures.

#include <gtest/gtest.h>
#include <mpi.h>

#include <iostream>

#include <Kokkos_Core.hpp>

namespace {

class FailurePrinter : public testing::EmptyTestEventListener {
 public:
  explicit FailurePrinter(int rank) : m_rank(rank) {}

  void OnTestPartResult(const testing::TestPartResult& result) override {
    if (result.failed()) std::cerr << "[ rank " << m_rank << " ] " << result << '\n';
  }

 private:
  int m_rank;
};

int run_tests() {
  int rank = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  testing::UnitTest& tests = *testing::UnitTest::GetInstance();
  if (rank != 0) {
    delete tests.listeners().Release(tests.listeners().default_result_printer());
    tests.listeners().Append(new FailurePrinter(rank));
  }
  int failed = RUN_ALL_TESTS();
  MPI_Allreduce(MPI_IN_PLACE, &failed, 1, MPI_INT, MPI_MAX, MPI_COMM_WORLD);

  constexpr int ctest_skipped = 77;
  const bool all_skipped = tests.skipped_test_count() == tests.test_to_run_count();
  return failed == 0 && all_skipped ? ctest_skipped : failed;
}

}  // namespace

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  Kokkos::initialize(argc, argv);
  testing::InitGoogleTest(&argc, argv);
  const int status = run_tests();
  Kokkos::finalize();
  MPI_Finalize();
  return status;
}
