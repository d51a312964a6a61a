#pragma once

#include <quarkos/gauge/unitary.hpp>
#include <quarkos/io/gauge_file.hpp>

#include "support/fields.hpp"

namespace quarkos::test {

class Measuring : public testing::Test {
 protected:
  static constexpr plain::Site extents{4, 2, 6, 8};

  LinkField<double> field_of(const plain::Links& array) const {
    return field_from<LinkField<double>>(array, lattice);
  }

  /// Expects `measure(links)` to give the same on every decomposition as on one rank.
  template <class Measure>
  void expect_same_bits(const Measure& measure) const {
    const auto on = [&](const Lattice& where) {
      return measure(field_from<LinkField<double>>(rough, where));
    };
    const auto alone = on(Lattice(coords_of(extents), MPI_COMM_SELF));
    for (const Lattice& each : every_decomposition(extents))
      EXPECT_TRUE(on(each) == alone) << describe(each);
  }

  /// The configuration of the reference values, which three ranks cannot share.
  LinkField<double> sample() const {
    const Lattice box({4, 4, 4, 8}, world_size() == 3 ? MPI_COMM_SELF : MPI_COMM_WORLD);
    auto links =
        read_gauge<double>(exec, box, data_folder().value_or("") / "gauge/lat.sample.l4448");
    reunitarize(exec, links);
    return links;
  }

  const DefaultSpace exec{};
  const Lattice lattice{coords_of(extents), MPI_COMM_WORLD};
  const plain::Links rough = plain::random_su3(extents, 4, 1, 1.2);
};

}  // namespace quarkos::test
