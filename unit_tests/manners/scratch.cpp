// Plans share their scratch, and keep nothing in it between calls.

#include <cfenv>
#include <limits>

#include "manners/instances.hpp"

namespace quarkos::test {
namespace {

constexpr GaugeCouplings couplings{6, 1, -0.1, 0.05};

struct Forces : Inputs {
  explicit Forces(const Coords& extents = {4, 4, 4, 6}, MPI_Comm comm = MPI_COMM_WORLD)
      : Inputs({}, extents, comm, /*tuning=*/false) {}

  plain::Links of_quarks() {
    const MomentumField<double> momentum(exec, lattice);
    hisq.add_force(momentum, {{source}});
    return array_from(momentum);
  }
  plain::Links of_gluons() {
    const MomentumField<double> momentum(exec, lattice);
    action.add_force(momentum, links, couplings);
    return array_from(momentum);
  }
  std::size_t bytes() const { return lattice.context()->scratch_bytes(); }

  Hisq<double> hisq{exec, lattice};
  GaugeAction<double> action{exec, lattice};
};

TEST(Scratch, IsAsLargeAsOnePlanNeedsAndCarriesNothingOver) {
  Forces quarks;
  quarks.hisq.smear(quarks.links);
  const auto quark_force = quarks.of_quarks();
  Forces gluons;
  const auto gluon_force = gluons.of_gluons();

  Forces both;
  both.hisq.smear(both.links);
  for (int round = 0; round < 2; ++round) {
    EXPECT_EQ(plain::distance(both.of_gluons(), gluon_force), 0);
    EXPECT_EQ(plain::distance(both.of_quarks(), quark_force), 0);
  }
  EXPECT_GT(std::min(quarks.bytes(), gluons.bytes()), 0);
  EXPECT_EQ(both.bytes(), std::max(quarks.bytes(), gluons.bytes()));
}

TEST(Scratch, LeavesNoSubnormalNumbersInIdleLanes) {
  if (!detail::is_host<DefaultSpace>) GTEST_SKIP() << "only a host has idle lanes";
  Forces ragged({6, 6, 6, 6}, MPI_COMM_SELF);
  const detail::Scratch other_plan(ragged.exec, ragged.lattice);
  const auto underflows = [&](const auto& work) {
    work();  // which grows the scratch
    const std::size_t count = ragged.bytes() / sizeof(double);
    {
      auto frame = other_plan.lend(ragged.bytes());
      Kokkos::deep_copy(ragged.exec, Kokkos::View<double*>(frame.take<double>(count), count),
                        std::numeric_limits<double>::min() / 3);
    }
    std::feclearexcept(FE_UNDERFLOW);
    work();
    return std::fetestexcept(FE_UNDERFLOW) != 0;
  };
  EXPECT_FALSE(underflows([&] { ragged.hisq.smear(ragged.links); }));
  EXPECT_FALSE(underflows([&] { ragged.of_quarks(); }));
  EXPECT_FALSE(underflows([&] { ragged.of_gluons(); }));
}

TEST(Scratch, EndsWithTheLastPlan) {
  const Inputs inputs({}, {4, 4, 4, 6}, MPI_COMM_WORLD, /*tuning=*/false);
  {
    Hisq<double> hisq(inputs.exec, inputs.lattice);
    hisq.smear(inputs.links);
    EXPECT_GT(inputs.lattice.context()->scratch_bytes(), 0);
  }
  EXPECT_EQ(inputs.lattice.context()->scratch_bytes(), 0);
}

}  // namespace
}  // namespace quarkos::test
