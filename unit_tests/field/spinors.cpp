// Spinors, and fields with a fifth dimension.

#include <quarkos/field/transfer.hpp>
#include <quarkos/kernel/reduce.hpp>

#include "field/samples.hpp"

namespace quarkos::test::spinors_tests {
namespace {

constexpr plain::Site extents{6, 4, 2, 6};
constexpr int slices = 4;

/// This rank's part of an array, in the order that the options ask for.
std::vector<double> in_order(const plain::Spinors& spinors, const Lattice& lattice,
                             const ArrayOptions& options) {
  std::vector<plain::Site> sites;
  for (const plain::Site& x : plain::all_sites(site_of(lattice.local_extents()))) {
    const plain::Site global = site_of(coords_of(x) + lattice.geometry().origin);
    if (covers(options.parity, plain::parity_sign(global) > 0 ? Parity::even : Parity::odd))
      sites.push_back(global);
  }
  if (options.order == SiteOrder::even_odd) {
    std::stable_partition(sites.begin(), sites.end(),
                          [](const plain::Site& x) { return plain::parity_sign(x) > 0; });
  }
  std::vector<double> reals;
  for (int c = 0; c < spinors.components; ++c) {
    for (const plain::Site& x : sites) {
      for (int i = 0; i < 12; ++i) {
        const plain::Number entry = options.spin_order == SpinOrder::spin_color
                                        ? spinors(x, c)(i / 3, i % 3)
                                        : spinors(x, c)(i % 4, i / 4);
        reals.insert(reals.end(), {entry.real(), entry.imag()});
      }
    }
  }
  return reals;
}

template <class Space>
class SpinorFields : public testing::Test {
 protected:
  ExecutionSpace<Space> exec;
  Lattice lattice{coords_of(extents), MPI_COMM_WORLD};
  plain::Spinors values = labelled<plain::Spinor>(extents, slices);
};
using Spaces = testing::Types<DefaultSpace, OtherSpace>;
TYPED_TEST_SUITE(SpinorFields, Spaces, );

TYPED_TEST(SpinorFields, LoadAndStoreInEveryOrder) {
  Transfer<TypeParam> transfer(this->exec);
  for (const SiteOrder order : {SiteOrder::even_odd, SiteOrder::lexicographic}) {
    for (const SpinOrder spin_order : {SpinOrder::spin_color, SpinOrder::color_spin}) {
      for (const Parity parity : {Parity::both, Parity::odd}) {
        const ArrayOptions options{
            .order = order, .parity = parity, .components = slices, .spin_order = spin_order};
        const std::vector<double> given = in_order(this->values, this->lattice, options);
        std::vector<double> taken(given.size());
        const SpinorField<float, TypeParam> field(this->exec, this->lattice,
                                                  {.components = slices});
        transfer.load(field, HostSpinors<const double>(given.data(), this->lattice, options));
        transfer.store(HostSpinors<double>(taken.data(), this->lattice, options), field);
        transfer.wait();
        EXPECT_EQ(distance(array_from(field),
                           parity == Parity::both ? this->values : on_parity(this->values, 1)),
                  0);
        EXPECT_EQ(taken, given);
      }
    }
  }
}

TYPED_TEST(SpinorFields, FiveDimensionalParitiesSplitAndJoin) {
  using Spinors = SpinorField<float, TypeParam>;
  const auto whole = field_from<Spinors>(this->values, this->lattice, {.components = slices});
  const Spinors joined(this->exec, this->lattice, {.components = slices});
  const ArrayOptions options{.components = slices};
  std::vector<double> stored(this->lattice.local_volume() * slices * 24);
  Transfer<TypeParam> transfer(this->exec);
  for (const Parity parity : {Parity::even, Parity::odd}) {
    const Spinors half(this->exec, this->lattice, {.components = slices, .parity_5d = parity});
    EXPECT_EQ(2 * half.view().size(), whole.view().size());
    copy(this->exec, half, whole);
    EXPECT_EQ(distance(array_from(half), on_parity(this->values, static_cast<int>(parity), true)),
              0);
    copy(this->exec, joined, half);
    transfer.store(HostSpinors<double>(stored.data(), this->lattice, options), half);
    transfer.wait();
    EXPECT_THAT([&] { inner_product(this->exec, half, whole); }, refuses("five-dimensional"));
  }
  EXPECT_EQ(distance(array_from(joined), this->values), 0);
  EXPECT_EQ(stored, in_order(this->values, this->lattice, options));
  EXPECT_THAT(
      [&] { Spinors(this->exec, this->lattice, {.components = 3, .parity_5d = Parity::odd}); },
      refuses("even number of slices"));
}

TYPED_TEST(SpinorFields, HalfPrecisionScalesEachSiteAndSlice) {
  const plain::Site origin{};
  this->values(origin, 1) = {};
  this->values(origin, 2) = 1e-20 * this->values(origin, 2);
  this->values(origin, 3).entries[5] = NAN;
  const FieldOptions shape{.components = slices};
  const SpinorField<Half, TypeParam> half(this->exec, this->lattice, shape);
  const SpinorField<float, TypeParam> back(this->exec, this->lattice, shape);
  copy(this->exec, half,
       field_from<SpinorField<float, TypeParam>>(this->values, this->lattice, shape));
  copy(this->exec, back, half);
  const plain::Spinors got = array_from(back);
  EXPECT_TRUE(is_not_a_number(got(origin, 3)));
  for (std::size_t n = 0; n < got.values.size(); ++n) {
    const plain::Spinor& exact = this->values.values[n];
    const double largest = std::max(exact.entries[11].real(), exact.entries[11].imag());
    for (int i = 0; i < 12 && n != 3; ++i) {
      ASSERT_LE(std::abs(got.values[n].entries[i] - exact.entries[i]), 0.75 * largest / 32767) << n;
    }
  }
}

}  // namespace
}  // namespace quarkos::test::spinors_tests
