#include <quarkos/measure/operators.hpp>

#include <numbers>

#include "measure/fixture.hpp"

namespace quarkos::test {
namespace {

class Operators : public Measuring {
 protected:
  using Vectors = VectorField<double>;

  /// Either factor times the hop in that sense.
  plain::Vectors hops(const plain::Vectors& v, int mu, double forwards, double backwards) const {
    plain::Vectors out = v;
    for (const plain::Site& x : plain::all_sites(extents)) {
      const plain::Site behind = plain::shifted(x, mu, -1);
      for (int c = 0; c < v.components; ++c) {
        out(x, c) = forwards * (phased(x, mu) * v(plain::shifted(x, mu), c)) +
                    backwards * (dagger(phased(behind, mu)) * v(behind, c));
      }
    }
    return out;
  }

  plain::Vectors with(const SpinTaste& gammas, const plain::Vectors& v,
                      const Coords& origin) const {
    apply_spin_taste(exec, out, field_from<Vectors>(v, lattice, two), links, gammas, origin);
    return array_from(out);
  }

  const FieldOptions two{.components = 2};
  const plain::Links phased = plain::with_phases(rough);
  const plain::Vectors values = plain::random_vectors(extents, 2, 2);
  const LinkField<double> links = field_of(phased);
  const Vectors in = field_from<Vectors>(values, lattice, two);
  const Vectors out{exec, lattice, two};
};

TEST_F(Operators, TransportHopsInEitherSense) {
  for (int mu = 0; mu < 4; ++mu) {
    for (const auto& [sense, forwards] :
         {std::pair(Sense::forwards, 1.0), {Sense::backwards, 0.0}, {Sense::both, 0.5}}) {
      transport(exec, out, in, links, static_cast<Axis>(mu), sense);
      EXPECT_LT(distance(array_from(out), hops(values, mu, forwards, 1 - forwards)), 1e-15);
    }
  }
}

TEST_F(Operators, GaussianSmearingDiffusesOnOneSliceOrAll) {
  plain::Vectors expected = values;
  for (int step = 0; step < 3; ++step) {
    plain::Vectors laplacian = added(expected, -7, expected);
    for (int mu = 0; mu < 3; ++mu) {
      laplacian = added(laplacian, 1, hops(hops(expected, mu, 1, 0), mu, 1, 0));
      laplacian = added(laplacian, 1, hops(hops(expected, mu, 0, 1), mu, 0, 1));
    }
    expected = added(expected, 1.5 * 1.5 / (16 * 3), laplacian);
  }
  gaussian_smear(exec, in, field_of(rough), {.width = 1.5, .steps = 3});
  EXPECT_LT(distance(array_from(in), expected), 1e-14);

  for (const plain::Site& x : plain::all_sites(extents)) {
    for (int c = 0; c < 2 && x[3] != 5; ++c) expected(x, c) = values(x, c);
  }
  const auto slice = field_from<Vectors>(values, lattice, two);
  gaussian_smear(exec, slice, links, {.width = 1.5, .steps = 3, .time = 5});
  EXPECT_LT(distance(array_from(slice), expected), 1e-14);
  EXPECT_THAT([&] { gaussian_smear(exec, in, links, {1, 1, 8}); }, refuses("the time is 8"));
}

TEST_F(Operators, SpinTasteIsTheFormulaAboutAnOddOrigin) {
  const Coords origin{1, 0, 3, 5};
  const auto times = [&](plain::Vectors v, const std::array<int, 4>& axes) {
    for (const plain::Site& x : plain::all_sites(extents)) {
      int sum = 0;
      for (int mu = 0; mu < 4; ++mu) sum += axes[mu] * (x[mu] + origin[mu]);
      for (int c = 0; c < 2; ++c) v(x, c) = (sum % 2 == 0 ? 1.0 : -1.0) * v(x, c);
    }
    return v;
  };
  const auto link = [&](int mu, const plain::Vectors& v) {
    std::array axes{1, 1, 1, 1};
    axes[mu] = 0;
    return times(hops(v, mu, 0.5, 0.5), axes);
  };
  const auto commutator = [&](int mu, int nu, const plain::Vectors& v) {
    const plain::Vectors twice = added(link(mu, link(nu, v)), -1, link(nu, link(mu, v)));
    return added(twice, -0.5, twice);
  };
  const auto epsilon = [&](const plain::Vectors& v) { return times(v, {1, 1, 1, 1}); };
  EXPECT_EQ(distance(with({15, 15}, values, origin), values), 0);
  EXPECT_EQ(distance(with({2, 2}, values, origin), times(values, {0, 1, 0, 0})), 0);
  EXPECT_LT(distance(with({15, 7}, values, origin), epsilon(link(3, epsilon(values)))), 1e-15);
  EXPECT_LT(distance(with({0, 3}, values, origin), epsilon(commutator(0, 1, values))), 1e-15);
  EXPECT_LT(distance(with({0, 5}, values, origin), epsilon(commutator(2, 0, values))), 1e-15);

  plain::Vectors three(extents, 2);
  for (int mu = 0; mu < 3; ++mu)
    three = added(three, 1.0 / 3, commutator((mu + 2) % 3, (mu + 1) % 3, link(mu, values)));
  EXPECT_LT(distance(with({0, 7}, values, origin), epsilon(three)), 1e-15);
}

TEST_F(Operators, SpinTasteCountsAllOrdersOfItsLinks) {
  // On unit links, each of the 24 orders takes a point to the 16 corners with the same sign.
  plain::Vectors point({4, 6, 4, 4}, 1);
  point({0, 0, 0, 0}).entries[0] = 1;
  const Lattice box({4, 6, 4, 4}, MPI_COMM_WORLD);
  const auto unit = plain::with_phases(plain::Links(point.extents, 4, plain::unit_matrix()), false);
  const Vectors spread(exec, box);
  apply_spin_taste(exec, spread, field_from<Vectors>(point, box),
                   field_from<LinkField<double>>(unit, box), {0, 15});
  EXPECT_NEAR(std::abs(array_from(spread)({1, -1, 1, -1}).entries[0]), 1.0 / 16, 1e-16);
}

TEST_F(Operators, ContractionProjectsOnAWave) {
  const plain::Vectors other = plain::random_vectors(extents, 2, 3);
  const PlaneWave wave{{1, 0, -2}, {Wave::i_sine, Wave::cosine, Wave::exponential}, {3, 1, 2}};
  std::vector<plain::Number> expected(extents[3]);
  for (const plain::Site& x : plain::all_sites(extents)) {
    const plain::Number factor = plain::Number(0, std::sin(std::numbers::pi * (x[0] - 3) / 2)) *
                                 std::polar(1.0, -2 * std::numbers::pi * (x[2] - 2) / 3);
    for (int c = 0; c < 2; ++c) expected[x[3]] += factor * dot(values(x, c), other(x, c));
  }
  const auto sums = contract(exec, in, field_from<Vectors>(other, lattice, two), wave);
  for (int t = 0; t < extents[3]; ++t) EXPECT_LT(std::abs(sums.at(t) - expected[t]), 1e-14);
}

}  // namespace
}  // namespace quarkos::test
