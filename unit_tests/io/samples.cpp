// Configurations that other codes wrote, against what MILC measures on them.

#include <quarkos/gauge/observables.hpp>
#include <quarkos/io/gauge_file.hpp>

#include "support/fields.hpp"

namespace quarkos::test {
namespace {

struct Sample {
  const char* name;
  FileFormat format;
  plain::Site extents;
  GaugeObservables expected;
  double tolerance = 1e-13;
};

constexpr GaugeObservables l4444{0.5982250520254, 0.5914752658689, 0.6467587374190};
constexpr GaugeObservables l4448{0.5745827602658, 0.5635286884722, 0.0692165900606};

// clang-format off
constexpr Sample samples[] = {
    {"lat.sample.l4444", FileFormat::milc, {4, 4, 4, 4}, l4444},
    {"lat.sample.l4444.ildg", FileFormat::ildg, {4, 4, 4, 4}, l4444},
    {"lat.sample.l4444.scidac", FileFormat::scidac, {4, 4, 4, 4}, l4444},
    {"lat.sample.l4448", FileFormat::milc, {4, 4, 4, 8}, l4448},
    {"lat.sample.l4448.scidac", FileFormat::scidac, {4, 4, 4, 8}, l4448},
    {"lat.sample.hisq.f211b670.l6666", FileFormat::milc, {6, 6, 6, 6},
     {0.5611205077687, 0.5575593442669, 0.0107592200452}},
    {"lat.sample.l8888", FileFormat::milc, {8, 8, 8, 8},
     {0.5930007181528, 0.5941197627129, -0.0006456386204}},
    {"weak_field.lime", FileFormat::ildg, {4, 4, 4, 8},
     {0.9947985783413, 0.9948096861921, 0.3794493487152}},
    {"nersc.l8t4b3360", FileFormat::nersc, {8, 8, 8, 4},
     {0.5025245975935, 0.5052082963057, 0.0054060838579}},
    // Known to eight decimals only: they depend on how the third row is rounded.
    {"l4448.nersc", FileFormat::nersc, {4, 4, 4, 8}, {0.57458276, 0.56352868, 0.06921659}, 1e-8}};
// clang-format on

TEST(Samples, GiveTheirPublishedFiguresOnEveryGrid) {
  QUARKOS_SKIP_WITHOUT_DATA();
  const DefaultSpace exec;
  for (const Sample& sample : samples) {
    if (coords_of(sample.extents).product() % world_size() != 0) continue;
    const auto path = *data_folder() / "gauge" / sample.name;
    const GaugeFileInfo info = inspect_gauge(MPI_COMM_WORLD, path);
    EXPECT_EQ(info.format, sample.format) << sample.name;
    EXPECT_EQ(info.extents, coords_of(sample.extents)) << sample.name;
    EXPECT_TRUE(info.has_checksum) << sample.name;
    for (const Lattice& lattice : every_decomposition(sample.extents)) {
      SCOPED_TRACE(sample.name + (", " + describe(lattice)));
      const GaugeObservables found = measure_gauge(exec, read_gauge<double>(exec, lattice, path));
      EXPECT_NEAR(found.plaquette_spatial, sample.expected.plaquette_spatial, sample.tolerance);
      EXPECT_NEAR(found.plaquette_temporal, sample.expected.plaquette_temporal, sample.tolerance);
      EXPECT_NEAR(found.link_trace, sample.expected.link_trace, sample.tolerance);
    }
  }
}

}  // namespace
}  // namespace quarkos::test
