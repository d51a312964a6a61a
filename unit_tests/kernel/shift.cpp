#include <quarkos/kernel/covariant_shift.hpp>

#include "field/samples.hpp"

namespace quarkos::test::shift_tests {
namespace {

constexpr plain::Site extents{4, 2, 6, 12};

/// Each site takes the value that lies `distance` further along the axis.
template <class Value>
plain::Array<Value> moved(const plain::Array<Value>& in, int axis, int distance) {
  plain::Array<Value> out = in;
  for (const plain::Site& x : plain::all_sites(in.extents)) {
    for (int c = 0; c < in.components; ++c) out(x, c) = in(plain::shifted(x, axis, distance), c);
  }
  return out;
}

FieldOptions reached_from(FieldOptions shape, int distance) {
  if (distance % 2 == 0) return shape;
  shape.parity = opposite(shape.parity);
  shape.parity_5d = opposite(shape.parity_5d);
  return shape;
}

/// Up to three of the decompositions.
std::vector<Lattice> some_lattices() {
  const auto all = every_decomposition(extents);
  return {all.front(), all[all.size() / 2], all.back()};
}

template <class F>
void expect_shifts(const plain::Array<PlainValue<F>>& values, const FieldOptions& shape,
                   const std::vector<int>& distances) {
  const typename F::execution_space exec;
  for (const Lattice& lattice : some_lattices()) {
    const auto in = field_from<F>(values, lattice, shape);
    const auto stored = array_from(in);
    for (int axis = 0; axis < 4; ++axis) {
      for (const int distance : distances) {
        const F out(exec, lattice, reached_from(shape, distance));
        Shift<F>(exec, in, static_cast<Axis>(axis), distance,
                 {distance > 0 ? Overlap::on : Overlap::off})
            .apply(out, in);
        EXPECT_TRUE(array_from(out).values == moved(stored, axis, distance).values)
            << describe(lattice) << ", axis " << axis << ", distance " << distance;
      }
    }
  }
}

TEST(Shift, MovesVectorsByAnyDistance) {
  const auto values = plain::random_vectors(extents, 2, 1);
  expect_shifts<VectorField<double>>(values, {.components = 2},
                                     {0, 1, -1, 2, -4, 5, 6, -13, 1000003});
  expect_shifts<VectorField<float, OtherSpace>>(
      values, {.border = {1, 0, 0, 2}, .parity = Parity::odd, .components = 2}, {1, -2, -7});
}

TEST(Shift, MovesEveryKindAndFormatExactly) {
  const auto spinors = plain::random_spinors(extents, 2, 2);
  expect_shifts<SpinorField<Half>>(spinors, {.parity = Parity::even, .components = 2}, {-1, 4});
  expect_shifts<SpinorField<Half>>(spinors, {.components = 2, .parity_5d = Parity::odd}, {3, -2});
  expect_shifts<LinkField<Compressed<float, 8>>>(unitary_links(extents), {}, {1, -5});
}

template <class F, class Links>
void expect_transport(const plain::Array<PlainValue<F>>& values, const FieldOptions& shape,
                      double tolerance) {
  const DefaultSpace exec;
  const LinkConventions conventions{true, TimeBoundary::antiperiodic};
  const plain::Links links = with_conventions(unitary_links(extents), conventions);
  for (const Lattice& lattice : some_lattices()) {
    const auto in = field_from<F>(values, lattice, shape);
    const auto field = field_from<Links>(links, lattice, {.conventions = conventions});
    for (int axis = 0; axis < 4; ++axis) {
      for (const int distance : {1, -1, 4, -7}) {
        auto expected = array_from(in);
        for (int step = 0; step < std::abs(distance); ++step) {
          expected = moved(expected, axis, distance > 0 ? 1 : -1);
          for (const plain::Site& x : plain::all_sites(extents)) {
            expected(x) =
                (distance > 0 ? links(x, axis) : dagger(links(plain::shifted(x, axis, -1), axis))) *
                expected(x);
          }
        }
        const F out(exec, lattice, reached_from(shape, distance));
        covariant_shift(exec, out, in, field, static_cast<Axis>(axis), distance);
        EXPECT_LE(plain::distance(array_from(out), expected), tolerance)
            << describe(lattice) << ", axis " << axis << ", distance " << distance;
      }
    }
  }
}

TEST(CovariantShift, EqualsSingleStepsAlongTheLinks) {
  expect_transport<VectorField<double>, LinkField<double>>(plain::random_vectors(extents, 1, 3), {},
                                                           1e-14);
  expect_transport<SpinorField<Half>, LinkField<Compressed<float, 12>>>(
      plain::random_spinors(extents, 1, 4), {.parity = Parity::odd}, 1e-4);
}

TEST(Shift, RefusesAliasesAndMismatches) {
  const DefaultSpace exec;
  const Lattice lattice(coords_of(extents), MPI_COMM_WORLD);
  const VectorField<double> full(exec, lattice);
  const VectorField<double> even(exec, lattice, {.parity = Parity::even});
  const VectorField<double> also_even(exec, lattice, {.parity = Parity::even});
  const LinkField<double> links(exec, lattice);
  EXPECT_THAT([&] { shift(exec, full, full, Axis::t, 1); }, refuses("output is also an input"));
  EXPECT_THAT([&] { shift(exec, even, also_even, Axis::x, -1); },
              refuses("takes the even sites to the odd"));
  EXPECT_THAT([&] { shift(exec, full, even, Axis::x, 2); }, refuses("destination's parity"));
  EXPECT_THAT([&] { covariant_shift(exec, full, full, links, Axis::t, 1); },
              refuses("output is also an input"));
  EXPECT_THAT([&] { covariant_shift(exec, even, also_even, links, Axis::t, 1); },
              refuses("to the odd"));
  EXPECT_THAT([&] { covariant_shift(exec, even, also_even, links, Axis::t, 66); },
              refuses("limit of 64"));
  if (lattice.ranks() > 1) {
    EXPECT_THAT([&] { shift(exec, even, also_even, Axis::t, 2 * lattice.rank()); },
                refuses("differ between ranks"));
  }

  using Links = LinkField<Compressed<float, 8>>;
  const FieldOptions phased{.conventions = {.staggered_phases = true}};
  EXPECT_THAT(
      [&] { shift(exec, Links(exec, lattice, phased), Links(exec, lattice, phased), Axis::x, 1); },
      refuses("phases and signs"));
}

}  // namespace
}  // namespace quarkos::test::shift_tests
