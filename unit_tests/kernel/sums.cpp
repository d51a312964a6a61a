// Sums of users' kernels: over all sites, by slice and by index.

#include <cmath>

#include <quarkos/kernel/for_each.hpp>
#include <quarkos/kernel/sums.hpp>

#include "support/fields.hpp"

namespace quarkos::test::sums_tests {

/// v(x)† v(x + y)
struct Overlapping {
  KOKKOS_FUNCTION auto operator()(const auto& x, int c, const auto& v) const {
    return inner(v(x, c), v(hop(x, 1), c));
  }
};

/// More numbers than one reduction of Kokkos takes, or a team adds up at once.
struct Entries {
  template <class X>
  KOKKOS_FUNCTION auto operator()(const X& x, const auto& v) const {
    const auto value = v(x);
    return Kokkos::Array<Complex<typename X::Number>, 5>{value[0], value[1], value[2], -value[0],
                                                         -value[1]};
  }
};

struct FirstReal {
  KOKKOS_FUNCTION auto operator()(const auto& x, const auto& v) const { return v(x)[0].re; }
};

/// 1 at each site, and NaN in a pack's idle lanes.
struct NormOverItself {
  KOKKOS_FUNCTION auto operator()(const auto& x, int c, const auto& v) const {
    return norm2(v(x, c)) / norm2(v(x, c));
  }
};

/// The value, but only after about a millisecond on a GPU.
struct SlowlyFirstReal {
  static constexpr int halvings = detail::is_host<DefaultSpace> ? 100 : 100'000;

  KOKKOS_FUNCTION auto operator()(const auto& x, int c, const auto& v) const {
    const auto value = v(x, c)[0].re;
    auto limit = value - value;
    for (int i = 0; i < halvings; ++i) limit = (limit + value) / 2;
    return limit;
  }
};

namespace {

constexpr plain::Site extents{6, 4, 2, 12};

template <class T>
class Sums : public testing::Test {
 protected:
  using Vectors = VectorField<typename T::Real, typename T::Space>;

  /// Sixteenths, whose products and sums are exact in any precision.
  static plain::Vectors exact_values() {
    auto values = plain::random_vectors(extents, 3, 1);
    for (plain::Vector& value : values.values) {
      for (plain::Number& z : value.entries)
        z = plain::Number(std::round(16 * z.real()), std::round(16 * z.imag())) / 16.0;
    }
    return values;
  }

  typename T::Exec exec;
};
TYPED_TEST_SUITE(Sums, Targets, );

TYPED_TEST(Sums, IgnoreNanInIdleLanes) {
  const auto v = plain::random_vectors(extents, 3, 1);
  for (const Lattice& lattice : every_decomposition(extents)) {
    SCOPED_TRACE(describe(lattice));
    const auto field = field_from<typename TestFixture::Vectors>(v, lattice, {.components = 3});
    const auto volume = static_cast<double>(lattice.volume());
    EXPECT_EQ(sum_sites(this->exec, "test::all", all_values(field), read(field), NormOverItself{}),
              3 * volume);
    EXPECT_EQ(sum_each(this->exec, "test::each", all_values(field), read(field), NormOverItself{}),
              std::vector(3, volume));
  }
}

TYPED_TEST(Sums, AreExactOverSitesSlicesAndIndices) {
  const auto v = this->exact_values();
  for (const Lattice& lattice : every_decomposition(extents)) {
    SCOPED_TRACE(describe(lattice));
    const auto field = field_from<typename TestFixture::Vectors>(v, lattice, {.components = 3});
    const auto odd = all_indices(lattice, 3, Parity::odd);
    const auto expected = [&](int size, const auto& group) {
      std::vector<plain::Number> sums(size);
      for (const plain::Site& x : plain::all_sites(extents)) {
        for (int c = 0; c < 3 && plain::parity_sign(x) < 0; ++c)
          sums[group(x, c)] += dot(v(x, c), v(plain::shifted(x, 1), c));
      }
      return sums;
    };
    EXPECT_EQ(sum_sites(this->exec, "test::all", odd, read(field, reach(1)), Overlapping{}),
              expected(1, [](const plain::Site&, int) { return 0; })[0]);
    EXPECT_EQ(sum_each(this->exec, "test::each", odd, read(field, reach(1)), Overlapping{}),
              expected(3, [](const plain::Site&, int c) { return c; }));
    for (int axis = 0; axis < 4; ++axis) {
      EXPECT_EQ(sum_slices(this->exec, "test::slices", odd, static_cast<Axis>(axis),
                           read(field, reach(1)), Overlapping{}),
                expected(extents[axis], [&](const plain::Site& x, int) { return x[axis]; }));
    }

    plain::Vector total;
    for (const plain::Site& x : plain::all_sites(extents)) total = total + v(x);
    EXPECT_EQ(sum_sites(this->exec, "test::entries", lattice, read(field), Entries{}),
              (std::array{total.entries[0], total.entries[1], total.entries[2], -total.entries[0],
                          -total.entries[1]}));
  }
}

TYPED_TEST(Sums, HaveTheSameBitsOnEveryGrid) {
  const auto on = [&, v = plain::random_vectors(extents, 1, 2)](const Lattice& lattice) {
    const auto field = field_from<typename TestFixture::Vectors>(v, lattice);
    return sum_slices(this->exec, "test::slices", all_values(field), Axis::t, read(field, reach(1)),
                      Overlapping{});
  };
  const auto alone = on(Lattice(coords_of(extents), MPI_COMM_SELF));
  for (const Lattice& lattice : every_decomposition(extents))
    EXPECT_EQ(on(lattice), alone) << describe(lattice);
}

TYPED_TEST(Sums, KeepSmallTermsBesideLargeOnesThatCancel) {
  plain::Vectors v(extents, 1, {{1}});
  v({0, 0, 0, 0}).entries[0] = 0x1p60;
  v({5, 3, 1, 11}).entries[0] = -0x1p60;
  const Lattice lattice(coords_of(extents), MPI_COMM_WORLD);
  EXPECT_EQ(sum_sites(this->exec, "test::sum", lattice,
                      read(field_from<typename TestFixture::Vectors>(v, lattice)), FirstReal{}),
            lattice.volume() - 2);
}

TYPED_TEST(Sums, OfAListRememberNothingOfLargerOrInfiniteOnes) {
  const Lattice lattice(coords_of(extents), MPI_COMM_WORLD);
  const auto sum_with = [&](double usual, double first, double last) {
    plain::Vectors v(extents, 1, {{usual}});
    v({0, 0, 0, 0}).entries[0] = first;
    v({5, 3, 1, 11}).entries[0] = last;
    return sum_sites(this->exec, "test::entries", lattice,
                     read(field_from<typename TestFixture::Vectors>(v, lattice)), Entries{})[0]
        .real();
  };
  const auto others = static_cast<double>(lattice.volume() - 2);
  EXPECT_EQ(sum_with(1, 0x1p60, -0x1p60), others);
  EXPECT_EQ(sum_with(1, 1, -INFINITY), -INFINITY);
  EXPECT_TRUE(std::isnan(sum_with(1, INFINITY, -INFINITY)));
  EXPECT_EQ(sum_with(0x1p-100, 0, 0), others * 0x1p-100);
  EXPECT_EQ(sum_with(-3, 0x1p60, -0x1p60), -3 * others);
}

TYPED_TEST(Sums, MayBeManyMoreOrFewerThanTheLastTime) {
  const Lattice lattice(coords_of(extents), MPI_COMM_WORLD);
  for (const int count : {3, 70, 2}) {
    const auto field = field_from<typename TestFixture::Vectors>(
        plain::random_vectors(extents, count, 1), lattice, {.components = count});
    EXPECT_EQ(sum_each(this->exec, "test::each", all_values(field), read(field), NormOverItself{}),
              std::vector(count, static_cast<double>(lattice.volume())));
  }
}

TYPED_TEST(Sums, ThatAnErrorCutShortDoNotArriveAsTheNextOnes) {
  const Lattice lattice(coords_of(extents), MPI_COMM_WORLD);
  const auto all = [&](double value) {
    return field_from<typename TestFixture::Vectors>(plain::Vectors(extents, 1, {{value}}),
                                                     lattice);
  };
  const auto ones = all(1);
  const auto twos = all(2);
  const auto cut_short = [&] {
    detail::totals_of<false>(
        this->exec, "test::cut", all_values(ones), {.by_index = true},
        [](const double*) { detail::fail("cut short"); }, read(ones), SlowlyFirstReal{});
  };
  // The first round also tunes and allocates, which wait.
  for (int round = 0; round < 3; ++round) {
    EXPECT_THAT(cut_short, refuses("cut short"));
    EXPECT_EQ(sum_each(this->exec, "test::next", all_values(twos), read(twos), SlowlyFirstReal{}),
              std::vector{2 * static_cast<double>(lattice.volume())});
  }
}

TYPED_TEST(Sums, AMaximumSeesEverySiteAndKeepsNaN) {
  plain::Vectors v(extents, 1, {{-3}});
  for (const Lattice& lattice : every_decomposition(extents)) {
    const auto largest_with = [&](double value) {
      v({5, 3, 1, 11}).entries[0] = value;
      return max_sites(this->exec, "test::max", lattice,
                       read(field_from<typename TestFixture::Vectors>(v, lattice)), FirstReal{});
    };
    EXPECT_EQ(largest_with(-2), -2);
    EXPECT_TRUE(std::isnan(largest_with(NAN)));
  }
}

}  // namespace
}  // namespace quarkos::test::sums_tests
