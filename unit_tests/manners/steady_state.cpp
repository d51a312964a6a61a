// What Kokkos' tools interface sees of a plan's calls after its first.

#include <cstdint>
#include <functional>
#include <set>

#include "manners/instances.hpp"

namespace quarkos::test {
namespace {

namespace tools = Kokkos::Tools::Experimental;

struct Events {
  int allocations = 0;
  std::set<std::uint32_t> fenced;  ///< as Kokkos numbers its instances, and all of a space's
};

Events events_of(const std::function<void()>& call) {
  static Events events;
  events = {};
  tools::set_allocate_data_callback(
      [](Kokkos::Tools::SpaceHandle, const char*, const void*, std::uint64_t bytes) {
        if (bytes > 0) ++events.allocations;  // Kokkos asks for no bytes at a GPU's team launch
      });
  tools::set_begin_fence_callback(
      [](const char*, std::uint32_t instance, std::uint64_t*) { events.fenced.insert(instance); });
  call();
  tools::set_allocate_data_callback(nullptr);
  tools::set_begin_fence_callback(nullptr);
  return events;
}

enum class Watched { allocations, fences };

class SteadyState : public testing::TestWithParam<Watched>, protected Inputs {
 protected:
  SteadyState() : Inputs(own_instance(), {4, 4, 4, 6}, MPI_COMM_WORLD, /*tuning=*/true) {}

  void SetUp() override {
    if (GetParam() == Watched::fences) {
      QUARKOS_SKIP_WITHOUT_INSTANCES();
    }
  }

  /// The caller's, and the host's, whose threads stage a GPU's transfers.
  std::set<std::uint32_t> own_instances() const {
    const auto fence_both = [&] {
      exec.fence();
      HostSpace().fence();
    };
    return events_of(fence_both).fenced;
  }

  void expect_manners(const char* name, const std::function<void()>& call) const {
    call();
    const Events events = events_of(call);
    if (GetParam() == Watched::allocations) {
      EXPECT_EQ(events.allocations, 0) << name;
    } else {
      EXPECT_THAT(events.fenced, testing::IsSubsetOf(own_instances())) << name;
    }
  }
};

INSTANTIATE_TEST_SUITE_P(Allocations, SteadyState, testing::Values(Watched::allocations));
INSTANTIATE_TEST_SUITE_P(Fences, SteadyState, testing::Values(Watched::fences));

TEST_P(SteadyState, TheWatchSeesBadManners) {
  if (GetParam() == Watched::allocations) {
    EXPECT_EQ(events_of([&] { const VectorField<double> field(exec, lattice); }).allocations, 1);
  } else {
    EXPECT_THAT(events_of([] { Kokkos::fence(); }).fenced,
                testing::Not(testing::IsSubsetOf(own_instances())));
  }
}

TEST_P(SteadyState, OfLoopsAndSums) {
  const LinkField<double> staples(exec, lattice);
  expect_manners("a stencil", [&] { staple_sum(exec, staples, links); });
  expect_manners("a sum", [&] { measure_gauge(exec, links); });
  expect_manners("a list", [&] {
    linear_combination(exec, source, {0.5, 0.5}, std::vector{source, source});
  });
}

TEST_P(SteadyState, OfTransfersAndHalos) {
  std::vector<double> memory(lattice.local_volume() * 4 * 18);
  const HostLinks<double> array(memory.data(), lattice);
  const LinkField<double> extended(exec, lattice, {.border = lattice.border(2)});
  Transfer transfer(exec);
  expect_manners("Transfer", [&] {
    transfer.store(array, links);
    transfer.load(extended, array);
    transfer.wait();
  });
  Halo halo(exec, extended);
  expect_manners("Halo", [&] { halo.exchange(extended); });

  const VectorField<double> out(exec, lattice);
  Shift shift(exec, source, Axis::t, 1);
  expect_manners("Shift", [&] { shift.apply(out, source); });
  CovariantShift transport(exec, source, links, Axis::z, -2);
  expect_manners("CovariantShift", [&] { transport.apply(out, source, links); });
}

TEST_P(SteadyState, OfLinksAndForces) {
  const MomentumField<double> momentum(exec, lattice);
  Hisq<double> hisq(exec, lattice, {.naik_epsilons = {0, -0.2}});
  expect_manners("Hisq::smear", [&] { hisq.smear(links); });
  expect_manners("Hisq::add_force", [&] { hisq.add_force(momentum, {{source}, {source, 2}}); });

  GaugeAction<double> action(exec, lattice);
  expect_manners("GaugeAction", [&] {
    action.add_force(momentum, links, {6, 1, -0.1, 0.05});
    action.value(links, {6, 1, -0.1, 0.05});
  });
}

TEST_P(SteadyState, OfOperatorsAndSolvers) {
  const VectorField<double> x(exec, lattice);
  const VectorField<double> y(exec, lattice);
  const LinkField<double> phased(exec, lattice, {.conventions = {.staggered_phases = true}});
  apply_conventions(exec, phased, links);
  StaggeredDslash<double> dslash(exec, phased, phased);
  StaggeredDslash<Half> sloppy(exec, phased, phased);
  expect_manners("StaggeredDslash", [&] {
    dslash.set_links(phased, phased);
    dslash.apply(x, source);
  });
  StaggeredSolver solver(dslash, sloppy);
  expect_manners("StaggeredSolver", [&] {
    solver.solve(x, source, /*mass=*/10);
    solver.solve_shifted({{x, 400}, {y, 500}}, source, Parity::even);
  });

  const SpinorField<double> b(exec, lattice);
  const SpinorField<double> psi(exec, lattice);
  fill_gaussian(exec, b, 3);
  WilsonDirac<double> dirac(exec, links, Wilson{0.02});
  WilsonSolver wilson_solver(dirac);
  expect_manners("WilsonSolver", [&] { wilson_solver.solve(psi, b); });
}

TEST_P(SteadyState, OfATrajectory) {
  const auto quarks = std::make_shared<HisqTerm<double>>(exec, lattice, HisqTermOptions{5});
  const auto gauge = std::make_shared<GaugeTerm<double>>(exec, lattice, GaugeCouplings{6});
  Hmc<double> hmc(exec, lattice, {{.terms = {quarks, gauge}, .scheme = Scheme::leapfrog}},
                  {.length = 0.01});
  expect_manners("Hmc", [&] { hmc.run_trajectory(links, 1, Accept::always); });
}

}  // namespace
}  // namespace quarkos::test
