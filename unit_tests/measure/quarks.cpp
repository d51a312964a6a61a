// Sources, propagators, mesons and the condensate.

#include <cmath>
#include <numbers>

#include <quarkos/measure/gauge_fixing.hpp>
#include <quarkos/measure/propagators.hpp>
#include <quarkos/measure/sources.hpp>
#include <quarkos/measure/spectrum.hpp>

#include "measure/fixture.hpp"
#include "support/plain_hisq.hpp"

namespace quarkos::test {
namespace {

using std::numbers::pi;
using testing::DoubleNear;
using testing::Pointwise;

class Valence : public Measuring {
 protected:
  static std::vector<double> joined(const std::vector<Correlator>& correlators) {
    std::vector<double> all;
    for (const Correlator& each : correlators)
      all.insert(all.end(), each.values.begin(), each.values.end());
    return all;
  }

  const std::vector<ValenceQuark> two{{0.4}, {0.7}};
  const plain::Links unit{extents, 4, plain::unit_matrix()};
};

TEST_F(Valence, PropagatorsInvertThePlainOperatorWithATwistedBoundary) {
  const std::vector<ValenceQuark> quarks{{0.7}, {0.3, -0.2}, {0.2}, {0.5, 0, {0.6, 0, -1}}};
  const VectorField<double> sources(exec, lattice, {.components = 4});
  fill_point_source(exec, sources, {1, 0, 2, -2});
  fill_random_phases(exec, sources, 1, 3);
  const plain::Vectors b = array_from(sources);
  EXPECT_EQ(b({1, 0, 2, 6}, 1).entries[1], 1.0);
  EXPECT_NEAR(plain::dot(b, b).real(), 3 + 3 * lattice.volume(), 1e-10);
  const auto solved = Propagators(exec, field_of(rough), quarks).solve(sources, {1e-12});

  for (std::size_t i = 0; i < quarks.size(); ++i) {
    // Here the phase is on the links that cross the boundary, and the fields carry exp(iπθx / L).
    const auto& twist = quarks[i].twist;
    plain::HisqLinks hisq = plain::hisq_links(rough, quarks[i].naik_epsilon);
    plain::Vectors x = array_from(solved[i]);
    plain::Vectors source = b;
    for (const plain::Site& y : plain::all_sites(extents)) {
      for (int axis = 0; axis < 3; ++axis) {
        const auto crossing = [&](int hops) {
          const int crossings = (y[axis] + hops) / extents[axis];
          return std::polar(1.0, pi * twist[axis] * crossings);
        };
        hisq.fat(y, axis) = crossing(1) * hisq.fat(y, axis);
        hisq.naik(y, axis) = crossing(3) * hisq.naik(y, axis);
        const plain::Number wave = std::polar(1.0, pi * twist[axis] * y[axis] / extents[axis]);
        for (int c = 0; c < 4; ++c) {
          x(y, c) = wave * x(y, c);
          source(y, c) = wave * source(y, c);
        }
      }
    }
    for (const int c : {0, 3}) {
      const plain::Vectors one = component(x, c);
      EXPECT_LT(plain::distance(
                    plain::added(plain::dslash(hisq.fat, hisq.naik, one), 2 * quarks[i].mass, one),
                    component(source, c)),
                1e-10);
    }
  }
}

TEST_F(Valence, CorrelatorsAreTheirDefinitionAtAnOddOrigin) {
  const plain::Site origin{1, 0, 4, 6};
  const auto links = field_of(rough);
  for (const Source source : {Source::corner_wall, Source::point}) {
    const auto correlators = meson_correlators(exec, links, two, {source, {origin}});
    ASSERT_EQ(correlators.size(), 12U);
    plain::Vectors b(extents, 3);
    for (const plain::Site& x : plain::all_sites(extents)) {
      const bool is_on_wall = x[0] % 2 == 1 && x[1] == 0 && x[2] % 2 == 0 && x[3] == 6;
      for (int c = 0; c < 3; ++c)
        b(x, c).entries[c] = (source == Source::point ? x == origin : is_on_wall) ? 1 : 0;
    }
    if (source == Source::corner_wall) fix_gauge(exec, links);
    const auto solved = Propagators(exec, links, two)
                            .solve(field_from<VectorField<double>>(b, lattice, {.components = 3}));
    const std::array g{array_from(solved[0]), array_from(solved[1])};

    for (const auto& [channel, i, j, values] : correlators) {
      std::vector<double> expected(extents[3]);
      for (const plain::Site& r : plain::all_sites(extents)) {
        const auto s = [&](int axis) { return r[axis] % 2 == 0 ? 1.0 : -1.0; };
        const std::array signs{1.0, s(0) * s(1) * s(2) * s(3), (s(0) + s(1) + s(2)) / 3,
                               (s(1) * s(2) + s(2) * s(0) + s(0) * s(1)) / 3};
        const plain::Site x{r[0] + origin[0], r[1] + origin[1], r[2] + origin[2], r[3] + origin[3]};
        for (int c = 0; c < 3; ++c)
          expected[r[3]] +=
              signs[static_cast<int>(channel)] * plain::dot(g[i](x, c), g[j](x, c)).real();
      }
      EXPECT_THAT(values, Pointwise(DoubleNear(1e-12), expected)) << to_string(channel);
    }
  }
}

TEST_F(Valence, CorrelatorsMoveWithTheLinksAndAverageOverOrigins) {
  plain::Links moved = rough;
  for (const plain::Site& x : plain::all_sites(extents)) {
    for (int mu = 0; mu < 4; ++mu) moved(plain::shifted(x, 0), mu) = rough(x, mu);
  }
  const auto at = [&](const plain::Links& links, const std::vector<plain::Site>& origins) {
    return joined(meson_correlators(exec, field_of(links), two, {.origins = origins}));
  };
  std::vector<double> mean = at(rough, {{0, 0, 0, 0}});
  EXPECT_THAT(at(moved, {{1, 0, 0, 0}}), Pointwise(DoubleNear(1e-10), mean));
  const std::vector<double> later = at(rough, {{0, 0, 0, 3}});
  for (std::size_t k = 0; k < mean.size(); ++k) mean[k] = (2 * mean[k] + 3 * later[k]) / 5;
  const plain::Site a{0, 0, 0, 0};
  const plain::Site b{0, 0, 0, 3};
  EXPECT_THAT(at(rough, {a, b, b, a, b}), Pointwise(DoubleNear(1e-10), mean));
}

TEST_F(Valence, ARandomWallEstimatesThePointSourceInEveryChannel) {
  // On unit links every origin gives the same.
  const auto links = field_of(unit);
  const auto point = meson_correlators(exec, links, two);
  const auto wall = meson_correlators(
      exec, links, two, {.source = Source::random_wall, .origins = {{1, 1, 0, 3}}, .vectors = 6});
  for (std::size_t k = 0; k < point.size(); ++k) {
    for (const int t : {0, 1}) {
      // 6 × 144 phases give a noise of some 2% of the pion.
      EXPECT_NEAR(wall[k].values[t], point[k].values[t], 0.06 * point[k % 3].values[t]) << k;
    }
  }
}

TEST_F(Valence, GivesTheReferencePion) {
  QUARKOS_SKIP_WITHOUT_DATA();
  const std::vector reference{0.3641152373, 0.1745395795, 0.1366038346, 0.1150608978,
                              0.0843379185, 0.0766375017, 0.0914819755, 0.1516030264};
  EXPECT_THAT(meson_correlators(exec, sample(), {{0.05}}, {.tolerance = 1e-12})[0].values,
              Pointwise(DoubleNear(1e-10), reference));
}

TEST_F(Valence, CondensateAgreesWithTheFreeField) {
  const auto found = condensates(exec, field_of(unit), two, {.vectors = 20});
  for (std::size_t i = 0; i < two.size(); ++i) {
    const double m = 2 * two[i].mass;
    double mean = 0;
    double squares = 0;
    for (const plain::Site& n : plain::all_sites(extents)) {
      double denominator = m * m;
      for (int axis = 0; axis < 4; ++axis) {
        const double p = 2 * pi * (n[axis] + (axis == 3 ? 0.5 : 0)) / extents[axis];
        denominator += std::pow(9 * std::sin(p) / 4 - std::sin(3 * p) / 12, 2);
      }
      mean += m / denominator / lattice.volume();
      squares += m * m / (denominator * denominator) / lattice.volume();
    }
    // Phases leave the noise of the entries off the diagonal.
    const double error = std::sqrt(3 * (squares - mean * mean) / lattice.volume() / 20);
    EXPECT_NEAR(found[i].value, 3 * mean, 3 * error);
    EXPECT_NEAR(found[i].error / error, 1, 0.5);
  }
}

TEST_F(Valence, HaveTheSameBitsOnAnyGrid) {
  expect_same_bits([&](const LinkField<double>& links) {
    const SpectrumOptions wall{.source = Source::random_wall, .tolerance = 1e-4};
    return std::pair{joined(meson_correlators(exec, links, two, wall)),
                     condensates(exec, links, {{0.5, -0.1, {1, 0, 0}}}, {2, 1, 1e-4})[0].value};
  });
}

TEST_F(Valence, RefuseBadInput) {
  const auto links = field_of(rough);
  const SpectrumOptions outside{.origins = {{0, 2, 0, 0}}};
  EXPECT_THAT([&] { meson_correlators(exec, links, two, outside); }, refuses("y = 2"));
  EXPECT_THAT([&] { meson_correlators(exec, links, {{0}}); }, refuses("a mass is 0"));
  EXPECT_THAT([&] { condensates(exec, links, two, {0}); }, refuses("0 vectors"));
  EXPECT_THROW(meson_correlators(exec, links, two, {.max_iterations = 2}), NotConverged);
  const VectorField<double> one(exec, lattice);
  EXPECT_THAT([&] { fill_point_source(exec, one, {}); }, refuses("the field has 1"));
}

}  // namespace
}  // namespace quarkos::test
