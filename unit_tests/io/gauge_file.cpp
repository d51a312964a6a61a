#include <quarkos/io/gauge_file.hpp>

#include <cctype>
#include <fstream>

#include "io/chunk_copier.hpp"
#include "io/fixture.hpp"

namespace quarkos::test::gauge_file_tests {
namespace {

using testing::HasSubstr;
constexpr auto big = std::endian::big;
constexpr auto little = std::endian::little;

class GaugeFile : public WithFolder {
 protected:
  plain::Links links_in(const std::string& bytes) const {
    return array_from(read_gauge<double>(exec, lattice, file_with(bytes)));
  }

  std::string written_as(FileFormat format, const WriteOptions& options = {}) const {
    write_gauge(exec, field_from<LinkField<double>>(su3, lattice), path, format, options);
    return contents_of(path);
  }

  template <class Real, class Space>
  void expect_exact_round_trips() const {
    const auto in = field_from<LinkField<Real, Space>>(su3, lattice);
    for (const FileFormat format : file_formats) {
      for (const FilePrecision precision : {FilePrecision::float32, FilePrecision::float64}) {
        const bool wide = precision == FilePrecision::float64;
        if (format == (wide ? FileFormat::milc : FileFormat::openqcd)) continue;
        SCOPED_TRACE(std::string(to_string(format)) + (wide ? " float64" : " float32"));
        write_gauge(Space(), in, path, format, {.precision = precision});
        const LinkField<Real, Space> out(Space(), lattice, {.border = {1, 0, 2, 1}, .padding = 3});
        const GaugeFileInfo info = read_gauge(Space(), out, path);
        EXPECT_EQ(info.format, format);
        EXPECT_EQ(info.extents, lattice.extents());
        EXPECT_EQ(info.precision, precision);
        EXPECT_EQ(info.has_checksum, format != FileFormat::npy);
        EXPECT_EQ(distance(array_from(out), wide ? array_from(in) : rounded_to_float(su3)), 0);
      }
    }
  }
};

TEST_F(GaugeFile, RoundTripsAreExactAtEqualPrecision) {
  expect_exact_round_trips<double, DefaultSpace>();
  expect_exact_round_trips<float, DefaultSpace>();
  if (!detail::is_host<DefaultSpace>) expect_exact_round_trips<double, IfCompiled<HostSpace>>();
}

TEST_F(GaugeFile, BytesAreTheSameOnEveryGridAndForEveryChunkLimit) {
  const std::string milc = milc_file(su3, little);
  const std::string ildg = written_as(FileFormat::ildg);
  for (const Lattice& split : every_decomposition(file_extents)) {
    const auto links = field_from<LinkField<double>>(su3, split);
    for (const std::size_t limit : {std::size_t{1000}, std::size_t{9000}, default_chunk_bytes}) {
      SCOPED_TRACE(describe(split) + ", limit " + std::to_string(limit));
      write_gauge(exec, links, path, FileFormat::milc, {.chunk_bytes = limit});
      EXPECT_TRUE(contents_of(path) == milc);
      write_gauge(exec, links, path, FileFormat::ildg, {.chunk_bytes = limit});
      EXPECT_TRUE(contents_of(path) == ildg);
      const auto again = read_gauge<double>(exec, split, path, {.chunk_bytes = limit});
      EXPECT_EQ(distance(array_from(again), su3), 0);
    }
  }
}

TEST_F(GaugeFile, ChunksFitLatticesWhosePacksSpanTimeSlices) {
  for (const plain::Site& extents : {plain::Site{2, 2, 2, 48}, {2, 2, 6, 30}, {12, 2, 2, 2}}) {
    const Lattice thin(coords_of(extents), MPI_COMM_WORLD);
    const auto links = rounded_to_float(plain::random_matrices(extents, 4, 2));
    for (const std::size_t limit : {std::size_t{100}, std::size_t{20000}}) {
      SCOPED_TRACE(describe(thin) + ", limit " + std::to_string(limit));
      const auto field =
          read_gauge<float>(exec, thin, file_with(milc_file(links, big)), {.chunk_bytes = limit});
      EXPECT_EQ(distance(array_from(field), links), 0);
      write_gauge(exec, field, path, FileFormat::milc, {.chunk_bytes = limit});
      EXPECT_TRUE(contents_of(path) == milc_file(links, little));
    }
  }
}

TEST_F(GaugeFile, ChunksReachTheOtherLayoutWithinTheirLimit) {
  using Links = LinkField<double, OtherSpace>;
  constexpr std::size_t limit = 20000;
  const detail::Payload payload{.extents = {4, 6, 2, 10}, .precision = FilePrecision::float64};
  const Links links(Links::execution_space(), lattice);
  detail::ChunkCopier<Links> copier(Links::execution_space(), payload);
  const auto fields = [&](auto copy) {
    return detail::ChunkedFields{lattice, detail::time_step_of(links), payload.precision,
                                 [&, copy](auto, const auto& chunk, auto numbers) {
                                   EXPECT_LE(numbers.size(), limit);
                                   (copier.*copy)(links, 0, chunk, numbers);
                                 }};
  };
  const std::string bytes = payload_of(su3, {});
  read_payload(file_with(bytes), payload, fields(&decltype(copier)::to_field), limit);
  EXPECT_EQ(distance(array_from(links), su3), 0);
  write_payload(file_with(""), payload, fields(&decltype(copier)::from_field), limit);
  EXPECT_TRUE(contents_of(path) == bytes);
}

TEST_F(GaugeFile, OffsetsPassFourGigabytes) {
  // The first record is a hole, which takes no room on the disk.
  constexpr std::uint64_t hole = std::uint64_t{5} << 30;
  on_first_rank([&] {
    save(path, lime_record("unused", "").replace(8, 8, bytes_of(hole, 8, big)));
    std::filesystem::resize_file(path, 144 + hole);
    std::ofstream(path, std::ios::binary | std::ios::app)
        << ildg_format_record(file_extents, 64)
        << lime_record("ildg-binary-data", payload_of(su3, {}));
  });
  EXPECT_EQ(distance(array_from(read_gauge<double>(exec, lattice, path)), su3), 0);
}

TEST_F(GaugeFile, MilcLoadsInEitherByteOrder) {
  EXPECT_EQ(distance(links_in(milc_file(su3, big)), rounded_to_float(su3)), 0);
  EXPECT_EQ(distance(links_in(milc_file(su3, little)), rounded_to_float(su3)), 0);
}

TEST_F(GaugeFile, NerscLoadsInEveryEncoding) {
  for (const int rows : {2, 3}) {
    for (const int bytes : {4, 8}) {
      for (const std::endian order : {big, little}) {
        for (const char* suffix : {order == big ? "BIG" : "LITTLE", ""}) {
          const std::string line = "FLOATING_POINT = IEEE" + std::to_string(8 * bytes) + suffix;
          SCOPED_TRACE(line + (order == big ? ", big, rows " : ", little, rows ") +
                       std::to_string(rows));
          const auto links = links_in(nersc_file(su3, {bytes, order, rows}, line + '\n'));
          const double third_row = bytes == 4 ? 2e-7 : 1e-14;
          EXPECT_LE(distance(links, bytes == 4 ? rounded_to_float(su3) : su3),
                    rows == 2 ? third_row : 0);
        }
      }
    }
  }
}

TEST_F(GaugeFile, NerscDialectsLoad) {
  const auto expected = rounded_to_float(su3);
  const std::string plain_file = nersc_file(su3, {4, big}, "");
  EXPECT_EQ(distance(links_in(plain_file), expected), 0);
  EXPECT_EQ(distance(links_in(nersc_file(su3, {4, big},
                                         "ID = \nDIMENSION_1 = 4\nn = 1\nn = 2\n\nnote\n")),
                     expected),
            0);

  const std::size_t end = plain_file.find("END_HEADER\n") + 11;
  std::string retyped;
  for (const char c : plain_file.substr(0, end)) {
    if (c == '\n') retyped += " \r";
    if (c != ' ') retyped += static_cast<char>(std::tolower(c));
    if (c == '=') retyped += '\t';
  }
  EXPECT_EQ(distance(links_in(retyped + plain_file.substr(end)), expected), 0);
}

TEST_F(GaugeFile, NerscPlaquetteSettlesTheByteOrderWithoutAChecksum) {
  const std::string file = nersc_file(su3, {8, little}, "FLOATING_POINT = IEEE64\n");
  EXPECT_EQ(distance(links_in(replaced(file, "CHECKSUM", "COMMENT")), su3), 0);
  EXPECT_FALSE(inspect_gauge(MPI_COMM_WORLD, path).has_checksum);
}

TEST_F(GaugeFile, IldgLoadsUnverifiedWithoutAChecksumAndWithBrokenXml) {
  const std::string file =
      lime_record("scidac-record-xml", "<info name=\"unclosed></info>") +
      lime_record("ildg-format",
                  "<ildgFormat xmlns=\"http://x><precision>64</precision><lx>4</lx>"
                  "<ly>6</ly><lz>2</lz><lt>10</lt></ildgFormat>") +
      lime_record("ildg-binary-data", payload_of(su3, {}));
  EXPECT_EQ(distance(links_in(file), su3), 0);
  EXPECT_FALSE(inspect_gauge(MPI_COMM_WORLD, path).has_checksum);
}

TEST_F(GaugeFile, IldgLoadsFromTwoRows) {
  const std::string format =
      "<precision>64</precision><rows>2</rows><lx>4</lx><ly>6</ly><lz>2</lz><lt>10</lt>";
  const std::string file = lime_record("ildg-format", format) +
                           lime_record("ildg-binary-data", payload_of(su3, {.rows = 2}));
  EXPECT_LT(distance(links_in(file), su3), 1e-14);
}

TEST_F(GaugeFile, LimeGivesItsFirstFieldWithThatFieldsChecksum) {
  const auto message = [](const plain::Links& links, int bytes) {
    const std::string payload = payload_of(links, {bytes});
    return ildg_format_record(file_extents, 8 * bytes) + lime_record("ildg-binary-data", payload) +
           lime_record("scidac-checksum", scidac_checksum_xml(payload, 72 * bytes));
  };
  EXPECT_EQ(
      distance(links_in(message(su3, 8) + message(plain::random_su3(file_extents, 4, 2), 4)), su3),
      0);
  EXPECT_TRUE(inspect_gauge(MPI_COMM_WORLD, path).has_checksum);
}

TEST_F(GaugeFile, NerscOutputHasWhatOtherReadersNeed) {
  const std::string file = written_as(FileFormat::nersc);
  const std::string header = file.substr(0, file.find("END_HEADER"));
  EXPECT_TRUE(file == header + "END_HEADER\n" + payload_of(su3, {}));
  for (const char* line :
       {"\nDATATYPE = 4D_SU3_GAUGE_3x3\n", "\nFLOATING_POINT = IEEE64BIG\n", "\nDIMENSION_4 = 10\n",
        "\nSEQUENCE_NUMBER = 0\n", "\nLINK_TRACE = 0."}) {
    EXPECT_THAT(header, HasSubstr(line));
  }
  const auto value = [](const std::string& text, const std::string& key) {
    return text.substr(text.find(key + " = ") + key.size() + 3, 30);
  };
  EXPECT_NEAR(std::stod(value(header, "PLAQUETTE")), plaquette_of(su3), 1e-14);
  EXPECT_EQ(std::stoul(value(header, "CHECKSUM"), nullptr, 16),
            std::stoul(value(nersc_file(su3, {}, ""), "CHECKSUM"), nullptr, 16));
}

TEST_F(GaugeFile, LimeOutputHasWhatOtherReadersNeed) {
  const std::string payload = payload_of(su3, {});
  const std::string name = "lfn://a&b/<lx>2</lx>";
  const std::string ildg = written_as(FileFormat::ildg, {.logical_name = name});
  EXPECT_EQ(inspect_gauge(MPI_COMM_WORLD, path).extents, lattice.extents());
  const std::string scidac = written_as(FileFormat::scidac);
  // From the length on, as the flags before it depend on a record's place.
  const auto holds = [](const std::string& file, const char* type, const std::string& data) {
    return file.find(lime_record(type, data).substr(8)) != std::string::npos;
  };
  EXPECT_TRUE(holds(ildg, "ildg-data-lfn", name));
  EXPECT_TRUE(holds(ildg, "ildg-binary-data", payload));
  EXPECT_TRUE(holds(scidac, "scidac-binary-data", payload));
  for (const std::string& file : {ildg, scidac}) {
    EXPECT_THAT(file.substr(0, 1000), HasSubstr("<dims>4 6 2 10 </dims>"));
    EXPECT_THAT(file.substr(file.size() - 400), HasSubstr(scidac_checksum_xml(payload, 576)));
  }
}

TEST_F(GaugeFile, WritingFollowsALinkAndKeepsPermissions) {
  namespace fs = std::filesystem;
  constexpr auto mode = fs::perms::owner_read | fs::perms::owner_write | fs::perms::group_read;
  on_first_rank([&] {
    save(folder / "real", "old");
    fs::permissions(folder / "real", mode);
    fs::create_symlink("real", path);
  });
  EXPECT_TRUE(written_as(FileFormat::npy) == npy_file(su3));
  EXPECT_TRUE(fs::is_symlink(path));
  EXPECT_EQ(fs::status(folder / "real").permissions(), mode);
  EXPECT_THAT(names_in(folder), testing::ElementsAre("file", "real"));
}

TEST_F(GaugeFile, LongPathsWork) {
  const auto deep = folder / std::string(200, 'a') / std::string(200, 'b');
  on_first_rank([&] { std::filesystem::create_directories(deep); });
  path = deep / ("run:" + std::string(240, 'c'));
  written_as(FileFormat::scidac);
  EXPECT_EQ(distance(array_from(read_gauge<double>(exec, lattice, path)), su3), 0);
}

}  // namespace
}  // namespace quarkos::test::gauge_file_tests
