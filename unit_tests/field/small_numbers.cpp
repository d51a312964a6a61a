// Half precision keeps its relative accuracy over the range of float.

#include <cmath>
#include <limits>

#include <quarkos/field/copy.hpp>

#include "support/fields.hpp"

namespace quarkos::test {
namespace {

TEST(HalfPrecision, HoldsTinyAndHugeValuesAsWellAsOthers) {
  constexpr plain::Site extents{4, 2, 2, 6};
  const DefaultSpace exec;
  const Lattice lattice(coords_of(extents), MPI_COMM_WORLD);
  const plain::Spinors zero(extents, 1);
  for (const double size : {0.0, 1e-36, 1e-33, 1.0, 1e38}) {
    const auto values = plain::added(zero, size, plain::random_spinors(extents, 1, 1));
    const SpinorField<Half> half(exec, lattice);
    copy(exec, half, field_from<SpinorField<float>>(values, lattice));
    // A real is off by half a step, of 1/32767 of the largest, and by that step's own rounding.
    const double step_error = std::numeric_limits<float>::denorm_min() / 2.0;
    const double allowed = std::sqrt(2.0) * (1.01 * size / 4 / 32767 + 32767 * step_error);
    EXPECT_LE(plain::distance(array_from(half), values), allowed) << size;
  }
}

}  // namespace
}  // namespace quarkos::test
