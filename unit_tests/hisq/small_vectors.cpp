// A force is right or refused, however small its vectors.

#include <quarkos/hisq/hisq.hpp>

#include "support/fields.hpp"

namespace quarkos::test {
namespace {

TEST(SmallVectors, GiveAForceWithAllItsDigitsOrAnError) {
  constexpr plain::Site extents{4, 2, 6, 4};
  const DefaultSpace exec;
  const Lattice lattice(coords_of(extents), MPI_COMM_WORLD);
  Hisq<float> hisq(exec, lattice, {.naik_epsilons = {}});
  hisq.smear(field_from<LinkField<float>>(plain::random_su3(extents, 4, 1, 0.5), lattice));
  const auto vector_of = [&](double size) {
    return field_from<VectorField<float>>(
        plain::added({extents, 1}, size, plain::random_vectors(extents, 1, 2)), lattice);
  };
  const auto force = [&](const Hisq<float>::Terms& terms, double step = 1) {
    const MomentumField<float> momentum(exec, lattice);
    hisq.add_force(momentum, terms, step);
    return array_from(momentum);
  };

  const auto usual = force({{vector_of(1)}});
  EXPECT_LT(plain::distance(force({{vector_of(1e-14)}}, 1e28), usual), 1e-5);
  EXPECT_LT(plain::distance(force({{vector_of(1e-18), 1e36}}), usual), 1e-5);
  EXPECT_LT(plain::distance(force({{vector_of(1e-25)}, {vector_of(1)}}), usual), 1e-5);
  EXPECT_EQ(plain::distance(force({{vector_of(0)}}), {extents, 4}), 0);
  for (const double size : {1e-21, 1e-25}) {
    EXPECT_THAT([&] { force({{vector_of(size)}}, 1e30); }, refuses("the force is of the size"));
  }
  EXPECT_THAT([&] { force({{vector_of(1e19), 1e-42}}); }, refuses("weights are of the size"));
  EXPECT_THAT([&] { force({{vector_of(1e15)}}, 1e-42); }, refuses("the step is of the size"));
}

}  // namespace
}  // namespace quarkos::test
