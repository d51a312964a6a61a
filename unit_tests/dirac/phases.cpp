// Every plan whose result depends on the staggered phases refuses links that have them wrong.

#include <quarkos/dirac/staggered.hpp>
#include <quarkos/dirac/wilson.hpp>
#include <quarkos/gauge/action.hpp>
#include <quarkos/gauge/observables.hpp>
#include <quarkos/hisq/hisq.hpp>

#include "support/fields.hpp"

namespace quarkos::test {
namespace {

constexpr plain::Site extents{6, 2, 4, 8};
using Links = LinkField<double>;

/// From unit links to hot ones.
class Phases : public testing::TestWithParam<double> {
 protected:
  Links field(const plain::Links& values, bool declared) const {
    return field_from<Links>(values, lattice, {.conventions = {.staggered_phases = declared}});
  }

  DefaultSpace exec;
  Lattice lattice{coords_of(extents), MPI_COMM_WORLD};
  plain::Links bare = plain::random_su3(extents, 4, 1, GetParam());
  plain::Links phased = plain::with_phases(bare, false);
};
INSTANTIATE_TEST_SUITE_P(Roughness, Phases, testing::Values(0.0, 0.7, 3.0));

TEST_P(Phases, StaggeredOperatorsNeedThemWhateverTheFieldDeclares) {
  for (const bool declared : {false, true}) {
    const Links with = field(phased, declared);
    const Links without = field(bare, declared);
    NaiveStaggeredDslash<double> naive(exec, with);
    StaggeredDslash<double> improved(exec, with, with);
    EXPECT_THAT([&] { naive.set_links(without); }, refuses("lack the staggered phases"));
    EXPECT_THAT([&] { improved.set_links(without, with); }, refuses("lack the staggered phases"));
    EXPECT_THAT([&] { improved.set_links(with, without); }, refuses("lack the staggered phases"));
  }
}

TEST_P(Phases, MayFollowAnotherConventionOrCarryATwist) {
  plain::Links other = bare;
  plain::Links twisted = phased;
  for (const plain::Site& x : plain::all_sites(extents)) {
    for (int mu = 0, sum = 0; mu < 4; sum += x[mu++]) {
      if (sum % 2 == 1) other(x, mu) = -1.0 * other(x, mu);
      twisted(x, mu) = std::polar(1.0, 1.05) * twisted(x, mu);
    }
  }
  EXPECT_NO_THROW(NaiveStaggeredDslash<double>(exec, field(other, false)));
  EXPECT_NO_THROW(NaiveStaggeredDslash<double>(exec, field(twisted, false)));
}

TEST_P(Phases, SmearingNeedsThemIfItsWeightsAssumeThem) {
  Smearing<double> smearing(exec, lattice);
  const Links out(exec, lattice);
  const Links without = field(bare, false);
  const auto hisq = PathWeights::hisq_level1();
  smearing.fat_links(out, field(phased, false), hisq);
  smearing.fat_links(out, without, {.one_link = 0.5, .three_link = 0.1});
  EXPECT_THAT([&] { smearing.fat_links(out, without, hisq); }, refuses("lack the staggered"));
  EXPECT_THAT([&] { smearing.add_staples_force(out, without, without, hisq); },
              refuses("lack the staggered"));
}

TEST_P(Phases, MustBeAsDeclaredWherePlansTakeThemOffOrPutThemOn) {
  Hisq<double> hisq(exec, lattice);
  const MomentumField<double> momentum(exec, lattice);
  for (const bool declared : {false, true}) {
    const Links wrong = field(declared ? bare : phased, declared);
    const auto refusal = refuses(declared ? "its links lack them" : "does not declare them");
    GaugeAction<double> action(exec, lattice);
    EXPECT_THAT([&] { hisq.smear(wrong); }, refusal);
    EXPECT_THAT([&] { action.add_force(momentum, wrong, {6}); }, refusal);
    EXPECT_THAT([&] { action.value(wrong, {6}); }, refusal);
    EXPECT_THAT([&] { action.loop_sums(wrong); }, refusal);
  }
  EXPECT_THAT([&] { measure_gauge(exec, field(bare, true)); }, refuses("its links lack them"));
  EXPECT_THAT([&] { WilsonDirac<double>(exec, field(phased, false), Wilson{0.1}); },
              refuses("have staggered phases"));
}

}  // namespace
}  // namespace quarkos::test
