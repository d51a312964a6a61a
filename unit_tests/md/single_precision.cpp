// The accept test has double's accuracy when the forces are in single precision.

#include <quarkos/field/copy.hpp>
#include <quarkos/md/hisq_term.hpp>
#include <quarkos/md/hmc.hpp>

#include "md/dynamics.hpp"

namespace quarkos::test {
namespace {

template <class Real>
double delta_h(const LinkField<float>& start, double length) {
  const DefaultSpace exec;
  const Lattice& lattice = start.lattice();
  const LinkField<Real> links(exec, lattice);
  copy(exec, links, start);
  const auto quarks = std::make_shared<HisqTerm<Real>>(exec, lattice, HisqTermOptions{.mass = 0.3});
  Hmc<Real> hmc(exec, lattice, {{{quarks}, 1}, {{gauge_term<Real>(lattice)}, 1}},
                {.length = length});
  return hmc.run_trajectory(links, 1).delta_h;
}

TEST(SinglePrecision, LeavesNoRoundingOfTheEnergyInDeltaH) {
  const auto links = warm_links<float>(Lattice(coords_of(md_extents), MPI_COMM_WORLD));
  // The energy is some 1e4, whose rounding in float is 1e-3. The forces' own errors, which the
  // accept test is there to correct, shrink with the length.
  EXPECT_NEAR(delta_h<float>(links, 1e-5), delta_h<double>(links, 1e-5), 2e-7);
  const double exact = delta_h<double>(links, 0.1);
  EXPECT_GT(std::fabs(exact), 1e-2);
  EXPECT_NEAR(delta_h<float>(links, 0.1), exact, 2e-4);
}

TEST(SinglePrecision, TermsGiveTheirActionsInDouble) {
  const DefaultSpace exec;
  const Lattice lattice(coords_of(md_extents), MPI_COMM_WORLD);
  const auto links = warm_links<float>(lattice);
  const LinkField<double> wide(exec, lattice);
  copy(exec, wide, links);
  EXPECT_EQ(gauge_term<float>(lattice)->action(links), gauge_term(lattice)->action(wide));
  HisqTerm<float> single(exec, lattice, {.mass = 0.3});
  HisqTerm<double> full(exec, lattice, {.mass = 0.3});
  single.refresh(links, 3);
  full.refresh(wide, 3);
  EXPECT_EQ(single.action(links), full.action(wide));
}

}  // namespace
}  // namespace quarkos::test
