// Configurations that other codes and earlier releases wrote.

#include <quarkos/gauge/observables.hpp>
#include <quarkos/io/gauge_file.hpp>
#include <quarkos/io/npy.hpp>

#include "io/fixture.hpp"
#include "runtime/tuning_cache.hpp"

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

/// Files that hold the field of the first release's links.npy.
class OneField : public WithFolder {
 protected:
  static constexpr plain::Site extents{2, 4, 2, 6};

  static std::filesystem::path released() { return *data_folder() / "released" / "baae323"; }
  static std::filesystem::path dialect(const char* name) {
    return *data_folder() / "dialects" / name;
  }

  /// On every grid.
  GaugeFileInfo expect_the_field(const std::filesystem::path& file,
                                 const ReadOptions& options = {}) {
    GaugeFileInfo info{};
    for (const Lattice& split : every_decomposition(extents)) {
      SCOPED_TRACE(file.string() + ", " + describe(split));
      const LinkField<double> links(exec, split);
      read_npy(exec, links, released() / "links.npy");
      const plain::Links original = array_from(links);
      info = read_gauge(exec, links, file, options);
      const bool rounded = info.precision == FilePrecision::float32;
      EXPECT_EQ(distance(array_from(links), rounded ? rounded_to_float(original) : original), 0);
    }
    return info;
  }
};

TEST_F(OneField, LoadsFromEveryDialect) {
  QUARKOS_SKIP_WITHOUT_DATA();
  for (const std::string name :
       {"signed_checksum.milc", "zero_checksum.milc", "bare.lime", "unpadded.ildg",
        "trailing_newline.ildg", "grid_checkpoint.scidac", "after_another_field.scidac",
        "precision_name.scidac", "boundary_sign.scidac", "links.openqcd", "two_fields.ildg"}) {
    SCOPED_TRACE(name);
    const GaugeFileInfo info = expect_the_field(dialect(name.c_str()));
    const bool has_none = name == "zero_checksum.milc" || name == "bare.lime";
    EXPECT_EQ(info.checksum, has_none ? ChecksumState::none : ChecksumState::verified);
    EXPECT_EQ(info.gauge_fields, name == "two_fields.ildg" ? 2 : 1);
    EXPECT_EQ(info.boundary_sign_removed, name == "boundary_sign.scidac");
  }
  EXPECT_THROW(inspect_gauge(MPI_COMM_WORLD, dialect("bare.lime")), MissingExtents);

  const Lattice whole(coords_of(extents), MPI_COMM_WORLD);
  for (const char* name : {"placeholder_checksum.ildg", "damaged_checksum_first.ildg"}) {
    EXPECT_THROW(read_gauge<double>(exec, whole, dialect(name)), ChecksumMismatch) << name;
  }
  EXPECT_EQ(
      expect_the_field(dialect("placeholder_checksum.ildg"), {.ignore_checksum = true}).checksum,
      ChecksumState::ignored);
}

TEST_F(OneField, LoadsFromTheFirstReleaseAndIsWrittenAsThen) {
  QUARKOS_SKIP_WITHOUT_DATA();
  const Lattice whole(coords_of(extents), MPI_COMM_WORLD);
  const auto links = read_gauge<double>(exec, whole, released() / "links.npy");
  for (const FileFormat format : file_formats) {
    if (format == FileFormat::openqcd) continue;
    const auto file = released() / (std::string("links.") + to_string(format));
    const GaugeFileInfo info = expect_the_field(file);
    EXPECT_EQ(info.format, format);
    EXPECT_EQ(info.checksum,
              format == FileFormat::npy ? ChecksumState::none : ChecksumState::verified);
    EXPECT_EQ(info.metadata, GaugeMetadata{}) << file;

    write_gauge(exec, links, path, format);
    // The last digits of NERSC's figures depend on the build.
    const auto without_figures = [&](std::string bytes) {
      if (format != FileFormat::nersc) return bytes;
      const std::size_t first = bytes.find("LINK_TRACE");
      return bytes.erase(first, bytes.find("SEQUENCE_NUMBER") - first);
    };
    EXPECT_TRUE(without_figures(contents_of(path)) == without_figures(contents_of(file))) << file;
  }
}

TEST_F(OneField, TheFirstReleasesTuningCacheKeepsEveryEntry) {
  QUARKOS_SKIP_WITHOUT_DATA();
  const std::string text = contents_of(released() / "tuning.json");
  EXPECT_TRUE(detail::is_tuning_cache(text));
  EXPECT_EQ(detail::tuning_cache_text(detail::parse_tuning_cache(text)), text);
}

}  // namespace
}  // namespace quarkos::test
