// What ranks do together: agree on a failure, and add up.

#include <gtest/gtest.h>
#include <mpi.h>

#include <stdexcept>
#include <string>

#include <quarkos/algebra/detail/binned_sum.hpp>
#include <quarkos/runtime/detail/communicator.hpp>

#include "support/lattices.hpp"

namespace quarkos::test {
namespace {

TEST(Communicator, IsAPrivateDuplicate) {
  const detail::Communicator ranks(MPI_COMM_WORLD);
  int relation = MPI_UNEQUAL;
  MPI_Comm_compare(ranks.handle(), MPI_COMM_WORLD, &relation);
  EXPECT_EQ(relation, MPI_CONGRUENT);
  EXPECT_THAT([] { const detail::Communicator none(MPI_COMM_NULL); }, refuses("MPI_COMM_NULL"));
}

TEST(Communicator, DoesNotInheritALeaveToIgnoreErrors) {
  MPI_Comm lenient = MPI_COMM_NULL;
  MPI_Comm_dup(MPI_COMM_WORLD, &lenient);
  MPI_Comm_set_errhandler(lenient, MPI_ERRORS_RETURN);
  const detail::Communicator ranks(lenient);
  MPI_Errhandler handler = MPI_ERRHANDLER_NULL;
  MPI_Comm_get_errhandler(ranks.handle(), &handler);
  EXPECT_EQ(handler, MPI_ERRORS_ARE_FATAL);
  MPI_Errhandler_free(&handler);
  MPI_Comm_free(&lenient);
}

TEST(Communicator, ThrowsTheFirstFailureOnAllRanks) {
  const detail::Communicator ranks(MPI_COMM_WORLD);
  for (int first = 0; first < ranks.size(); ++first) {
    const auto fail_from_first = [&] {
      if (ranks.rank() >= first) throw std::runtime_error("fault " + std::to_string(ranks.rank()));
    };
    const std::string number = std::to_string(first);
    const std::string where = first == 0 ? "" : " (on rank " + number + ")";
    EXPECT_THAT([&] { ranks.collectively(fail_from_first); },
                testing::ThrowsMessage<Error>(detail::concatenate("fault ", number, where)));
  }
  EXPECT_EQ(ranks.collectively([&] { return ranks.rank() + 10; }), ranks.rank() + 10);
}

TEST(Communicator, AddsSumsWithoutRoundingInBetween) {
  const detail::Communicator ranks(MPI_COMM_WORLD);
  detail::BinnedSum sums[2];
  sums[0] += ranks.rank() + 1.0;
  sums[1] += 0.25;
  if (ranks.rank() == 0) sums[1] += 1e20;
  if (ranks.rank() == ranks.size() - 1) sums[1] += -1e20;
  ranks.add_up(sums);
  EXPECT_EQ(2 * sums[0].value(), ranks.size() * (ranks.size() + 1));
  EXPECT_EQ(4 * sums[1].value(), ranks.size());
}

}  // namespace
}  // namespace quarkos::test
