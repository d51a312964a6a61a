// Results on a real configuration, against arrays that MILC and QUDA computed.

#include <quarkos/gauge/unitary.hpp>
#include <quarkos/hisq/hisq.hpp>
#include <quarkos/io/gauge_file.hpp>
#include <quarkos/io/npy.hpp>

#include "support/reference.hpp"

namespace quarkos::test::reference_tests {
namespace {

constexpr plain::Site extents = reference_extents;

template <class T>
class Reference : public testing::Test {
 protected:
  using Real = typename T::Real;
  using Space = typename T::Space;
  using Links = LinkField<Real, Space>;
  using Vector = VectorField<Real, Space>;

  void SetUp() override { QUARKOS_SKIP_WITHOUT_REFERENCE(); }

  static std::filesystem::path path_of(const std::string& name) {
    return *data_folder() / "reference" / (name + ".npy");
  }

  plain::Links array(const std::string& name) const {
    const LinkField<double> field(DefaultSpace{}, m_whole);
    read_npy({}, field, path_of(name));
    return array_from(field);
  }

  plain::Links gauge() const {
    const auto links =
        read_gauge<double>(DefaultSpace{}, m_whole, *data_folder() / "gauge" / "lat.sample.l4448");
    reunitarize({}, links);
    return array_from(links);
  }

  Vector vector(int k, const Lattice& lattice) const {
    const auto vectors = read_npy_vectors<double>(DefaultSpace{}, m_whole, path_of("vectors"));
    return field_from<Vector>(array_from(vectors.at(k)), lattice);
  }

  template <class F>
  void expect_match(const F& field, const std::string& name) {
    const double error = distance(array_from(field), array(name));
    EXPECT_LE(error, T::tolerance(1e-12, 5e-6)) << name << " on " << describe(field.lattice());
    RecordProperty(name, detail::concatenate(error));
  }

  Lattice m_whole{coords_of(extents), MPI_COMM_SELF};
};
TYPED_TEST_SUITE(Reference, Targets, );

TYPED_TEST(Reference, Links) {
  using Self = TestFixture;
  for (const Lattice& lattice : every_decomposition(extents)) {
    Hisq<typename Self::Real, typename Self::Space> hisq({}, lattice, {.naik_epsilons = {0, -0.2}});
    EXPECT_EQ(hisq.smear(field_from<typename Self::Links>(this->gauge(), lattice)).svd_links, 0);
    this->expect_match(hisq.v(), "v");
    this->expect_match(hisq.w(), "w");
    for (const int which : {0, 1}) {
      const std::string suffix = which == 0 ? "" : "_eps";
      this->expect_match(hisq.fat_links(which), "fat" + suffix);
      this->expect_match(hisq.long_links(which), "long" + suffix);
    }
  }
}

TYPED_TEST(Reference, ThreeStages) {
  using Links = typename TestFixture::Links;
  constexpr PathWeights weights{0.9, -0.35, -0.21, 0.13, -0.057, -0.17};
  const typename TypeParam::Exec exec;
  for (const Lattice& lattice : every_decomposition(extents)) {
    Smearing<typename TypeParam::Real, typename TypeParam::Space> plan(exec, lattice);
    const auto links = field_from<Links>(with_phases(this->gauge()), lattice);
    const auto outer = field_from<Links>(this->array("stage_oprod"), lattice);
    const Links staples(exec, lattice);
    plan.add_staples_force(staples, links, outer, weights);
    this->expect_match(staples, "stage_staples");
    const Links long_link(exec, lattice);
    plan.add_long_link_force(long_link, links, outer, weights);
    this->expect_match(long_link, "stage_longlink");
    plan.complete_force(outer, links);
    this->expect_match(outer, "stage_complete");
  }
}

TYPED_TEST(Reference, ForceWithAndWithoutTheFilter) {
  using Self = TestFixture;
  for (const Lattice& lattice : every_decomposition(extents)) {
    for (const bool filtered : {false, true}) {
      HisqOptions options;
      if (filtered) options.projection.filter = 0.2;
      Hisq<typename Self::Real, typename Self::Space> hisq({}, lattice, options);
      hisq.smear(field_from<typename Self::Links>(this->gauge(), lattice));
      const MomentumField<typename Self::Real, typename Self::Space> momentum(
          typename TypeParam::Exec{}, lattice);
      const auto report = hisq.add_force(momentum, {{this->vector(0, lattice), 0.7, 0},
                                                    {this->vector(1, lattice), -0.3, 0},
                                                    {this->vector(2, lattice), 1.1, -0.2}});
      this->expect_match(momentum, filtered ? "force_filtered" : "force");
      EXPECT_EQ(report.filtered_links, filtered ? 363 : 0);
      EXPECT_EQ(report.svd_links, 0);
    }
  }
}

}  // namespace
}  // namespace quarkos::test::reference_tests
