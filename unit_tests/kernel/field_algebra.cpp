// Linear combinations of fields, and fields of numbers.

#include <quarkos/kernel/field_algebra.hpp>
#include <quarkos/kernel/random.hpp>
#include <quarkos/kernel/reduce.hpp>

#include "support/fields.hpp"

namespace quarkos::test::field_algebra_tests {

struct AddToEach {
  template <class X, class List, class In>
  KOKKOS_FUNCTION void operator()(const X& x, int c, const List& list, const Table<double>& factors,
                                  const In& in) const {
    for (int k = 0; k < list.size(); ++k)
      list[k].store(x, c, list[k](x, c) + factors[k] * in(x, c));
  }
};

namespace {

constexpr plain::Site extents{6, 4, 2, 12};
constexpr plain::Number factor{0.5, -2};

class FieldAlgebra : public testing::Test {
 protected:
  template <class Format = double>
  VectorField<Format> field(const plain::Vectors& values, Parity parity = Parity::both) const {
    return field_from<VectorField<Format>>(values, lattice, {.parity = parity, .components = 2});
  }

  DefaultSpace exec;
  Lattice lattice{coords_of(extents), MPI_COMM_WORLD};
  plain::Vectors zero{extents, 2};
  plain::Vectors a = plain::random_vectors(extents, 2, 1);
  plain::Vectors b = plain::random_vectors(extents, 2, 2);
};

TEST_F(FieldAlgebra, WorksInPlace) {
  const auto y = field(a);
  scale(exec, y, factor, y);
  auto expected = added(zero, factor, a);
  axpy(exec, y, -3, field(b));
  expected = added(expected, -3, b);
  axpby(exec, y, factor, field(b), 0.25, y);
  expected = added(added(zero, factor, b), 0.25, expected);
  EXPECT_LT(plain::distance(array_from(y), expected), 2e-15);
}

TEST_F(FieldAlgebra, MixesPrecisionsOnTheOutputsParity) {
  const auto y = field(a, Parity::odd);
  axpy(exec, y, 1e-9, field<float>(b));
  EXPECT_LT(plain::distance(array_from(y), on_parity(added(a, 1e-9, b), 1)), 2e-16);
  const auto narrow = field<float>(a);
  axpy(exec, narrow, 2, field(b));
  EXPECT_LT(plain::distance(array_from(narrow), added(a, 2, b)), 2e-7);
}

TEST_F(FieldAlgebra, CombinesManyFields) {
  std::vector<VectorField<double>> fields;
  std::vector<plain::Number> factors;
  auto expected = zero;
  for (int k = 0; k < 300; ++k) {
    const auto values = plain::random_vectors(extents, 2, k);
    fields.push_back(field(values));
    expected = added(expected, factors.emplace_back(factor / (k + 1.0)), values);
  }
  linear_combination(exec, fields[7], factors, fields);
  EXPECT_LT(plain::distance(array_from(fields[7]), expected), 2e-14);
}

TEST_F(FieldAlgebra, UpdatesAShortOrALongList) {
  for (const int count : {3, 32, 33}) {
    std::vector<VectorField<double>> list;
    std::vector<double> factors;
    for (int k = 0; k < count; ++k) {
      list.push_back(field(a));
      factors.push_back(0.5 / (k + 1));
    }
    const auto addend = field(b);
    const auto add_to = [&] {
      for_each_site(exec, "add_to_each", all_values(list[0]), update(list), read(factors),
                    read(addend), AddToEach{});
    };
    add_to();
    for (int k = 0; k < count; ++k)
      EXPECT_LT(plain::distance(array_from(list[k]), added(a, factors[k], b)), 1e-15);
    list.back() = list.front();
    EXPECT_THAT(add_to, refuses("two outputs are the same field"));
  }
}

TEST_F(FieldAlgebra, ServesRealAndComplexFields) {
  const RealField<double> reals(exec, lattice);
  fill_gaussian(exec, reals, 1);
  const double square = norm2(exec, reals);
  EXPECT_NEAR(square, 576, 4 * std::sqrt(2 * 576));
  axpy(exec, reals, 3, reals);
  EXPECT_EQ(norm2(exec, reals), 16 * square);

  const ComplexField<float> z(exec, lattice);
  const ComplexField<float> turned(exec, lattice);
  fill_gaussian(exec, z, 1);
  EXPECT_NEAR(norm2(exec, z), 576, 4 * std::sqrt(576));
  scale(exec, turned, std::complex(0.0, 2.0), z);
  EXPECT_NEAR(std::abs(inner_product(exec, z, turned) - std::complex(0.0, 2 * norm2(exec, z))), 0,
              1e-11);
}

TEST_F(FieldAlgebra, RefusesFieldsThatDoNotMatch) {
  const auto y = field(a);
  EXPECT_THAT([&] { axpy(exec, y, 1, VectorField<double>(exec, lattice)); }, refuses("components"));
  EXPECT_THAT([&] { axpy(exec, y, 1, field(b, Parity::even)); }, refuses("axpy"));
  EXPECT_THAT([&] { linear_combination(exec, y, std::vector<plain::Number>(2), std::vector{y}); },
              refuses("2 factors for 1 fields"));
}

}  // namespace
}  // namespace quarkos::test::field_algebra_tests
