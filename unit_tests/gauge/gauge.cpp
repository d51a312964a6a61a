// Staples, plaquettes and SU(3) links.

#include <gtest/gtest.h>

#include <cmath>
#include <limits>

#include <quarkos/field/copy.hpp>
#include <quarkos/gauge/momentum.hpp>
#include <quarkos/gauge/observables.hpp>
#include <quarkos/gauge/staple.hpp>
#include <quarkos/gauge/unitary.hpp>

#include "field/samples.hpp"

namespace quarkos::test::gauge_tests {
namespace {

constexpr plain::Site extents{4, 6, 8, 10};

plain::Links plain_staples(const plain::Links& u) {
  using plain::shifted;
  plain::Links sum(u.extents, 4);
  for (const plain::Site& x : plain::all_sites(u.extents)) {
    for (int mu = 0; mu < 4; ++mu) {
      for (int nu = 0; nu < 4; ++nu) {
        if (nu == mu) continue;
        const plain::Site below = shifted(x, nu, -1);
        sum(x, mu) = sum(x, mu) + u(x, nu) * u(shifted(x, nu), mu) * dagger(u(shifted(x, mu), nu)) +
                     dagger(u(below, nu)) * u(below, mu) * u(shifted(below, mu), nu);
      }
    }
  }
  return sum;
}

GaugeObservables plain_observables(const plain::Links& u) {
  using plain::shifted;
  long double loops[2] = {};
  long double traces = 0;
  for (const plain::Site& x : plain::all_sites(u.extents)) {
    for (int mu = 0; mu < 4; ++mu) {
      traces += plain::trace(u(x, mu)).real();
      for (int nu = mu + 1; nu < 4; ++nu) {
        const plain::Matrix loop =
            u(x, mu) * u(shifted(x, mu), nu) * dagger(u(shifted(x, nu), mu)) * dagger(u(x, nu));
        loops[nu / 3] += plain::trace(loop).real();
      }
    }
  }
  const auto sites = static_cast<double>(u.values.size()) / 4;
  return {static_cast<double>(loops[0]) / (9 * sites), static_cast<double>(loops[1]) / (9 * sites),
          static_cast<double>(traces) / (12 * sites)};
}

template <class Out, class Links>
plain::Links staples_of(const Links& links) {
  const typename Out::execution_space exec;
  const auto out = field_from<Out>(
      {site_of(links.lattice().extents()), 4, not_a_number<plain::Matrix>()}, links.lattice());
  staple_sum(exec, out, links);
  return array_from(out);
}

template <class T>
class StapleSum : public testing::Test {};
TYPED_TEST_SUITE(StapleSum, Targets, );

TYPED_TEST(StapleSum, EqualsThePlainSumWithTheSameBitsOnEveryGrid) {
  using Links = LinkField<typename TypeParam::Real, typename TypeParam::Space>;
  for (const plain::Site& size : {extents, plain::Site{6, 2, 6, 4}}) {
    const auto links = plain::random_matrices(size, 4, 1);
    const auto alone =
        staples_of<Links>(field_from<Links>(links, Lattice(coords_of(size), MPI_COMM_SELF)));
    EXPECT_LE(plain::distance(alone, plain_staples(links)), TypeParam::tolerance(4e-15, 2e-6));
    for (const Lattice& lattice : every_decomposition(size)) {
      // A border that holds the wrong links must not be read.
      const auto field =
          field_from<Links>(plain::random_matrices(size, 4, 2), lattice, {.border = {0, 1, 0, 1}});
      Mirror mirror(field);
      for_each_value(field, {}, [&](const Coords& x, const plain::Site& global, int mu) {
        mirror.set(x, mu, links(global, mu));
      });
      mirror.write_back();
      EXPECT_EQ(plain::distance(staples_of<Links>(field), alone), 0) << describe(lattice);
    }
  }
}

TEST(Staples, ReadCompressedLinksWithTheirSigns) {
  const plain::Site size{6, 2, 4, 6};
  const LinkConventions conventions{.staggered_phases = true,
                                    .time_boundary = TimeBoundary::antiperiodic};
  const auto links = plain::with_phases(unitary_links(size));
  const auto expected = plain_staples(links);
  for (const Lattice& lattice : every_decomposition(size)) {
    const auto field =
        field_from<LinkField<Compressed<double, 12>>>(links, lattice, {.conventions = conventions});
    EXPECT_LE(plain::distance(staples_of<LinkField<double>>(field), expected), 1e-14)
        << describe(lattice);
  }
}

TEST(Staples, RefuseToOverwriteTheirInput) {
  const DefaultSpace exec;
  const LinkField<double> links(exec, Lattice(coords_of(extents), MPI_COMM_WORLD));
  EXPECT_THAT([&] { staple_sum(exec, links, links); }, refuses("also an input"));
}

template <class T>
class Gauge : public testing::Test {
 protected:
  using Links = LinkField<typename T::Real, typename T::Space>;
  static constexpr double epsilon = std::numeric_limits<typename T::Real>::epsilon();

  plain::Links random_links(const Lattice& on, std::uint64_t seed, double roughness) const {
    const Links links(exec, on);
    fill_random_links(exec, links, seed, roughness);
    return array_from(links);
  }

  typename T::Exec exec;
  Lattice lattice{coords_of(extents), MPI_COMM_WORLD};
};
using CompiledTargets =
    testing::Types<Target<double, DefaultSpace>, Target<float, IfCompiled<HostSpace>>>;
TYPED_TEST_SUITE(Gauge, CompiledTargets, );

TYPED_TEST(Gauge, MeasuresPlaquettesWithTheSameBitsOnEveryGrid) {
  using Links = typename TestFixture::Links;
  const auto on_one_rank = field_from<Links>(plain::random_su3(extents, 4, 3),
                                             Lattice(coords_of(extents), MPI_COMM_SELF));
  const auto links = array_from(on_one_rank);
  const GaugeObservables expected = plain_observables(links);
  const GaugeObservables alone = measure_gauge(this->exec, on_one_rank);
  EXPECT_NEAR(alone.plaquette_spatial, expected.plaquette_spatial, 1e-15);
  EXPECT_NEAR(alone.plaquette_temporal, expected.plaquette_temporal, 1e-15);
  EXPECT_NEAR(alone.link_trace, expected.link_trace, 1e-15);

  for (const Lattice& lattice : every_decomposition(extents)) {
    SCOPED_TRACE(describe(lattice));
    const GaugeObservables split = measure_gauge(this->exec, field_from<Links>(links, lattice));
    EXPECT_EQ(split.plaquette_spatial, alone.plaquette_spatial);
    EXPECT_EQ(split.plaquette_temporal, alone.plaquette_temporal);
    EXPECT_EQ(split.link_trace, alone.link_trace);
  }
}

TYPED_TEST(Gauge, ReunitarizesByGramSchmidt) {
  auto links = plain::random_su3(extents, 4, 4, 3);
  const auto noise = plain::random_matrices(extents, 4, 5);
  for (std::size_t i = 0; i < links.values.size(); ++i) {
    links.values[i] = 1.5 * links.values[i] + 0.3 * noise.values[i];
  }
  const auto field = field_from<typename TestFixture::Links>(links, this->lattice);
  auto expected = array_from(field);
  for (plain::Matrix& link : expected.values) link = gram_schmidt(link);
  double furthest = 0;
  for (const plain::Matrix& change : plain::added(array_from(field), -1, expected).values) {
    furthest = std::max(furthest, std::sqrt(trace(dagger(change) * change).real()));
  }
  EXPECT_NEAR(distance_from_su3(this->exec, field), furthest, 1e-14);
  reunitarize(this->exec, field, 1.001 * furthest);
  EXPECT_LE(plain::distance(array_from(field), expected), 4 * this->epsilon);
  EXPECT_LE(distance_from_su3(this->exec, field), 8 * this->epsilon);
}

TYPED_TEST(Gauge, RefusesByDefaultToReunitarizeWhatIsNoGaugeField) {
  const auto su3 = plain::random_su3(extents, 4, 4);
  const auto reunitarized = [&](const plain::Links& links) {
    reunitarize(this->exec, field_from<typename TestFixture::Links>(links, this->lattice));
  };
  EXPECT_THAT([&] { reunitarized(plain::with_phases(su3)); }, refuses("further than 0.001"));
  EXPECT_THAT([&] { reunitarized(plain::added(su3, 0.125, su3)); }, refuses("further than 0.001"));
  EXPECT_NO_THROW(reunitarized(plain::added(su3, 1e-5, su3)));
}

TYPED_TEST(Gauge, MeasuresLinksWithoutTheFactorsThatTheyDeclare) {
  using Links = typename TestFixture::Links;
  const auto bare = plain::random_su3(extents, 4, 3);
  const GaugeObservables expected = plain_observables(bare);
  const LinkConventions conventions{true, TimeBoundary::antiperiodic, 2, 0.5};
  for (const Lattice& lattice : every_decomposition(extents)) {
    SCOPED_TRACE(describe(lattice));
    const Links declared(this->exec, lattice, {.conventions = conventions});
    apply_conventions(this->exec, declared, field_from<Links>(bare, lattice));
    const GaugeObservables measured = measure_gauge(this->exec, declared);
    EXPECT_NEAR(measured.plaquette_spatial, expected.plaquette_spatial, 8 * this->epsilon);
    EXPECT_NEAR(measured.plaquette_temporal, expected.plaquette_temporal, 8 * this->epsilon);
    EXPECT_NEAR(measured.link_trace, expected.link_trace, 8 * this->epsilon);
  }
}

TYPED_TEST(Gauge, RefusesToReunitarizeABrokenLinkAndChangesNone) {
  using Links = typename TestFixture::Links;
  const auto expect_refusal = [&](const plain::Matrix& broken, const char* reason) {
    plain::Links links(extents, 4, 2.0 * plain::unit_matrix());
    links({3, 5, 7, 9}, 1) = broken;
    const auto field = field_from<Links>(links, this->lattice);
    EXPECT_THAT([&] { reunitarize(this->exec, field); }, refuses(reason));
    EXPECT_EQ(Mirror(field).get({}), 2.0 * plain::unit_matrix());
  };
  expect_refusal(plain::diagonal(1, 1, std::nan("")), "1 links hold NaN");
  expect_refusal(plain::diagonal(1, 0, 1), "1 links have zero or parallel rows");
  expect_refusal({{1, 2, 3, 2, 4, 6, 0, 0, 1}}, "1 links have zero or parallel rows");

  const Links phased(this->exec, this->lattice, {.conventions = {.staggered_phases = true}});
  EXPECT_THAT([&] { reunitarize(this->exec, phased); }, refuses("apply_conventions"));
}

TYPED_TEST(Gauge, DrawsSu3LinksThatDoNotDependOnTheGrid) {
  const auto alone = this->random_links(Lattice(coords_of(extents), MPI_COMM_SELF), 6, 0.2);
  auto projected = alone;
  for (plain::Matrix& link : projected.values) link = gram_schmidt(link);
  EXPECT_LE(plain::distance(alone, projected), 4 * this->epsilon);
  EXPECT_GT(plain::distance(alone, this->random_links(this->lattice, 7, 0.2)), 0.1);
  for (const Lattice& lattice : every_decomposition(extents)) {
    EXPECT_EQ(plain::distance(this->random_links(lattice, 6, 0.2), alone), 0) << describe(lattice);
  }
}

TEST(RandomLinks, AreIndependentOfGaussianLinksAndMomentaOfTheSameSeed) {
  const DefaultSpace exec;
  const Lattice lattice(coords_of(extents), MPI_COMM_WORLD);
  const LinkField<double> su3(exec, lattice);
  const LinkField<double> gaussian(exec, lattice);
  const MomentumField<double> momenta(exec, lattice);
  fill_random_links(exec, su3, 5, 10);
  fill_gaussian(exec, gaussian, 5);
  fill_gaussian_momenta(exec, momenta, 5);
  const std::array fields{array_from(su3), array_from(gaussian), array_from(momenta)};
  const auto count = static_cast<double>(fields[0].values.size());
  // Numbers from one stream would go to the first row in the same order, or shifted by one.
  for (int i = 0; i < 3; ++i) {
    for (int shift = -1; shift <= 1; ++shift) {
      plain::Number sum = 0;
      for (std::size_t n = 0; n < fields[0].values.size(); ++n) {
        sum +=
            conj(fields[i].values[n].entries[1]) * fields[(i + 1) % 3].values[n].entries[1 + shift];
      }
      EXPECT_LT(std::abs(sum), 4 * std::sqrt(count)) << i << ", " << shift;
    }
  }
}

TYPED_TEST(Gauge, DrawsLinksFromColdToHot) {
  const plain::Links unit(extents, 4, plain::unit_matrix());
  EXPECT_EQ(plain::distance(this->random_links(this->lattice, 8, 0), unit), 0);

  // Under the Haar measure, Re tr / 3 has mean 0 and variance 1/18.
  const GaugeObservables hot = plain_observables(this->random_links(this->lattice, 8, 1e6));
  const double standard_error = std::sqrt(1.0 / 18 / static_cast<double>(unit.values.size()));
  EXPECT_NEAR(hot.link_trace, 0, 4 * standard_error);
  EXPECT_NEAR(hot.plaquette(), 0, 4 * standard_error);
  EXPECT_THAT([&] { this->random_links(this->lattice, 8, -1); }, refuses("roughness"));
}

}  // namespace
}  // namespace quarkos::test::gauge_tests
