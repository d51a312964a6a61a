#include "cli/force_check.hpp"

#include <quarkos/gauge/momentum.hpp>
#include <quarkos/gauge/unitary.hpp>

#include "cli/scaling.hpp"
#include "support/lattices.hpp"

namespace quarkos::cli {
namespace {

constexpr double haar_roughness = 1e6;

template <class Real>
class Check : public testing::Test {
 protected:
  /// For a force with the Naik ε and the filter given, where the action has ε = −0.2.
  double mismatch(const Coords& extents, int seed, double roughness, double epsilon = -0.2,
                  double factor = 1, double filter = 0) {
    const auto context = std::make_shared<Context>(ContextOptions{.tuning = false});
    const Lattice lattice(extents, MPI_COMM_WORLD, {.context = context});
    const LinkField<Real> links(m_exec, lattice);
    fill_random_links(m_exec, links, seed, roughness);
    const VectorField<Real> vector(m_exec, lattice);
    fill_gaussian(m_exec, vector, seed);

    Hisq<Real> hisq(m_exec, lattice, {.naik_epsilons = {}, .projection = {.filter = filter}});
    hisq.smear(links);
    const MomentumField<Real> force(m_exec, lattice);
    filtered_links = hisq.add_force(force, {{vector, 0.7, epsilon}}, factor).filtered_links;
    return check_force(m_exec, converted<double>(m_exec, links),
                       {{converted<double>(m_exec, vector), 0.7, -0.2}},
                       converted<double>(m_exec, force), seed)
        .mismatch;
  }

  std::int64_t filtered_links = 0;

 private:
  Exec m_exec;
};
using Reals = testing::Types<double, float>;
TYPED_TEST_SUITE(Check, Reals, );

TYPED_TEST(Check, PassesOnHotFieldsWithRoomToSpare) {
  for (int seed = 1; seed <= 4; ++seed) {
    const Coords extents = seed == 1 ? Coords{8, 8, 8, 12} : Coords{4, 6, 2, 8};
    EXPECT_LT(this->mismatch(extents, seed, haar_roughness), mismatch_bound<TypeParam> / 5) << seed;
  }
}

TYPED_TEST(Check, PassesBesideALinkThatIsAlmostSingular) {
  constexpr int seed = 430;
  this->mismatch({4, 6, 2, 8}, seed, haar_roughness, -0.2, 1, /*filter=*/1e-8);
  ASSERT_GT(this->filtered_links, 0) << "find another seed whose V†V has so small an eigenvalue";
  EXPECT_LT(this->mismatch({4, 6, 2, 8}, seed, haar_roughness), mismatch_bound<TypeParam> / 5);
}

TYPED_TEST(Check, CatchesAForceThatIsSlightlyWrong) {
  const Coords extents{4, 6, 2, 8};
  constexpr double bound = mismatch_bound<TypeParam>;
  for (const double roughness : {0.2, haar_roughness}) {
    EXPECT_GT(this->mismatch(extents, 1, roughness, -0.2, 1 + 20 * bound), bound) << roughness;
    EXPECT_GT(this->mismatch(extents, 1, roughness, -0.2 + 1000 * bound), bound) << roughness;
  }
}

TYPED_TEST(Check, CatchesAForceThatIsWrongOnlyOnNearlySingularLinks) {
  EXPECT_GT(this->mismatch({4, 6, 2, 8}, 1, haar_roughness, -0.2, 1, /*filter=*/5e-5),
            10 * mismatch_bound<TypeParam>);
}

}  // namespace
}  // namespace quarkos::cli
