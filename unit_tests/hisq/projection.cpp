// The projection and its derivative, on links V = A diag(σ) B whose projection is A B.

#include <quarkos/hisq/projection.hpp>

#include <array>
#include <limits>

#include "support/fields.hpp"
#include "support/plain_hisq.hpp"

namespace quarkos::test::projection_tests {
namespace {

constexpr plain::Site extents{2, 6, 2, 4};
constexpr plain::Site special_site{1, 5, 0, 3};
constexpr int link_count = 2 * 6 * 2 * 4 * 4;
using SingularValues = std::array<double, 3>;

/// Links with ordinary singular values, and one with the given ones.
struct Case {
  plain::Links v = plain::random_su3(extents, 4, 1, 3);
  plain::Links w = v;
  plain::Links outer = plain::random_matrices(extents, 4, 3);

  explicit Case(const SingularValues& special) {
    const std::array<SingularValues, 5> ordinary{
        {{1, 1, 1}, {0.9, 0.9, 0.5}, {1.2, 0.4, 0.4}, {3, 1, 0.3}, {0.7, 0.7 + 1e-9, 0.7 - 1e-9}}};
    const plain::Links right = plain::random_su3(extents, 4, 2, 3);
    for (std::size_t i = 0; i < v.values.size(); ++i) {
      const auto [a, b, c] = i == v.index(special_site, 2) ? special : ordinary[i % 5];
      const plain::Matrix left = std::polar(1.0, 0.1 * static_cast<double>(i)) * v.values[i];
      v.values[i] = left * plain::diagonal(a, b, c) * right.values[i];
      w.values[i] = left * right.values[i];
    }
  }

  /// The O′ with Re tr(O′ dV) = Re tr(O dW) at one link, entry by entry from finite differences.
  plain::Matrix pulled_back(std::size_t link, double shift, double step) const {
    plain::Matrix result;
    for (int entry = 0; entry < 9; ++entry) {
      for (const plain::Number unit : {plain::Number{1, 0}, plain::Number{0, 1}}) {
        const auto action = [&](double h) {
          plain::Matrix moved = v.values[link];
          moved.entries[entry] += h * unit;
          return trace(outer.values[link] * plain::projected(moved, shift)).real();
        };
        result(entry % 3, entry / 3) += std::conj(unit) * plain::derivative(action, step);
      }
    }
    return result;
  }
};

template <class T>
class Projecting : public testing::Test {
 protected:
  using Links = LinkField<typename T::Real, typename T::Space>;
  using Plan = Projection<typename T::Real, typename T::Space>;

  struct Result {
    ProjectionReport report;
    plain::Links links;
  };

  Result project(const Case& in, const ProjectionOptions& options = {}) const {
    const auto links = field_from<Links>(in.v, m_lattice);
    const auto report = Plan({}, m_lattice, options).project(links, links);
    return {report, array_from(links)};
  }

  Result pull_back(const Case& in, const ProjectionOptions& options = {}) const {
    const auto force = field_from<Links>(in.outer, m_lattice);
    const auto report =
        Plan({}, m_lattice, options).pull_back_force(force, field_from<Links>(in.v, m_lattice));
    return {report, array_from(force)};
  }

  Lattice m_lattice{coords_of(extents), MPI_COMM_WORLD};
};
TYPED_TEST_SUITE(Projecting, Targets, );

constexpr ProjectionOptions only_svd{.svd_threshold = std::numeric_limits<double>::infinity()};

TYPED_TEST(Projecting, GivesThePolarFactorWithOrWithoutTheSvd) {
  const Case in({1, 0.1, 0.05});
  const auto closed_form = this->project(in);
  EXPECT_EQ(closed_form.report.svd_links, 0);
  EXPECT_LE(distance(closed_form.links, in.w), TypeParam::tolerance(1e-14, 3e-6));
  const auto by_svd = this->project(in, only_svd);
  EXPECT_EQ(by_svd.report.svd_links, link_count);
  EXPECT_LE(distance(by_svd.links, in.w), TypeParam::tolerance(1e-14, 3e-6));
}

TYPED_TEST(Projecting, HandlesLinksOfAnySize) {
  for (const SingularValues& values : {SingularValues{1e10, 2e10, 3e10}, {1e-4, 2e-4, 3e-4}}) {
    const Case in(values);
    const auto result = this->project(in);
    EXPECT_EQ(result.report.svd_links, 1);
    EXPECT_LE(distance(result.links, in.w), TypeParam::tolerance(1e-14, 3e-6));
  }
}

TYPED_TEST(Projecting, DerivativeAgreesWithFiniteDifferences) {
  const Case in({1, 0.5, 0.1});
  for (const ProjectionOptions& options : {ProjectionOptions{}, only_svd}) {
    const auto result = this->pull_back(in, options);
    EXPECT_EQ(result.report.filtered_links, 0);
    for (const std::size_t link : {0UL, 1UL, 2UL, 3UL, 4UL, in.v.index(special_site, 2)}) {
      EXPECT_LE(distance(result.links.values[link], in.pulled_back(link, 0, 2e-4)),
                TypeParam::tolerance(1e-9, 2e-5));
    }
  }
}

TYPED_TEST(Projecting, FilterShiftsOnlyLinksWithASmallEigenvalue) {
  const Case in({1, 1, 1});
  const auto result = this->pull_back(in, {.filter = 0.2});
  int expected = 0;
  for (std::size_t link = 0; link < link_count; ++link) {
    const bool small = (link % 5 == 2 || link % 5 == 3) && link != in.v.index(special_site, 2);
    expected += small ? 1 : 0;
    if (link >= 5) continue;
    EXPECT_LE(distance(result.links.values[link], in.pulled_back(link, small ? 0.2 : 0, 2e-4)),
              TypeParam::tolerance(1e-9, 2e-5));
  }
  EXPECT_EQ(result.report.filtered_links, expected);
  EXPECT_EQ(result.report.svd_links, 0);
}

using DoubleProjecting = Projecting<Target<double, DefaultSpace>>;

TEST_F(DoubleProjecting, NearlySingularLinkGoesToTheSvdAndIsFiltered) {
  const Case in({1, 1, 1e-6});
  const auto projected = project(in);
  EXPECT_EQ(projected.report.svd_links, 1);
  // Rounding V moves the phase of its smallest singular value by 1e-16 / 1e-6.
  EXPECT_LE(distance(projected.links, in.w), 1e-9);

  const auto pulled = pull_back(in);
  EXPECT_EQ(pulled.report.svd_links, 1);
  EXPECT_EQ(pulled.report.filtered_links, 1);
  const std::size_t link = in.v.index(special_site, 2);
  const plain::Matrix expected = in.pulled_back(link, 5e-5, 5e-5);
  EXPECT_LE(distance(pulled.links.values[link], expected), 1e-6 * distance(expected, {}));
}

TYPED_TEST(Projecting, RefusesSingularAndNanLinksOnAllRanks) {
  EXPECT_THAT([&] { this->project(Case({1, 1, 0})); }, refuses("1 links are singular"));
  EXPECT_THAT([&] { this->project(Case({0, 0, 0})); }, refuses("1 links are singular"));
  Case in({1, 1, 1});
  in.outer(special_site, 0)(1, 2) = std::numeric_limits<double>::infinity();
  EXPECT_THAT([&] { this->pull_back(in); }, refuses("1 links hold NaN or infinity"));
  in.v(special_site, 1)(2, 0) = std::numeric_limits<double>::quiet_NaN();
  EXPECT_THAT([&] { this->project(in); }, refuses("1 links hold NaN"));
  EXPECT_THAT([&] { this->project(in, {.filter = -1}); }, refuses("the filter is -1"));
}

}  // namespace
}  // namespace quarkos::test::projection_tests
