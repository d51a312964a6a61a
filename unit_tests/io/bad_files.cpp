// Each failure is expected on every rank, so a rank that went on alone would fail or hang the test.

#include <fcntl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cmath>

#include <quarkos/io/gauge_file.hpp>
#include <quarkos/io/writable.hpp>

#include "io/fixture.hpp"
#include "io/privileges.hpp"
#include "io/shared_file.hpp"
#include "runtime/open_file.hpp"

namespace quarkos::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;

class BadFile : public WithFolder {
 protected:
  auto reading(const std::filesystem::path& file) const {
    return [this, file] { read_gauge<double>(exec, lattice, file); };
  }
  auto reading_bytes(const std::string& bytes) const { return reading(file_with(bytes)); }
  auto writing(const std::filesystem::path& file, FileFormat format,
               const WriteOptions& options = {}) const {
    return [this, file, format, options] { write_gauge(exec, links, file, format, options); };
  }

  void expect_only_the_old_file() const {
    MPI_Barrier(MPI_COMM_WORLD);
    EXPECT_THAT(names_in(folder), ElementsAre("file"));
    EXPECT_EQ(contents_of(path), "old");
  }

  LinkField<double> links = field_from<LinkField<double>>(su3, lattice);
};

TEST_F(BadFile, WhatIsNoFileIsNamed) {
  EXPECT_THAT(reading(path), AllOf(refuses(path.string()), refuses("No such file")));
  EXPECT_THAT(reading(folder), refuses("not a regular file"));
  on_first_rank([&] { mkfifo(path.c_str(), 0600); });
  EXPECT_THAT(reading(path), refuses("not a regular file"));
  EXPECT_THAT(writing(path, FileFormat::milc), refuses("not a regular file"));
}

TEST_F(BadFile, OneByteShortGivesBothSizes) {
  for (const FileFormat format : file_formats) {
    writing(path, format)();
    std::string whole = contents_of(path);
    if (detail::is_lime(whole)) whole.resize(whole.rfind('>') + 1);  // it may lack its padding
    EXPECT_THAT(
        reading_bytes(whole.substr(0, whole.size() - 1)),
        AllOf(refuses(std::to_string(whole.size())), refuses(std::to_string(whole.size() - 1))))
        << to_string(format);
  }
}

TEST_F(BadFile, OneFlippedBitFailsTheChecksum) {
  for (const FileFormat format : file_formats) {
    if (format == FileFormat::npy || format == FileFormat::openqcd) continue;
    writing(path, format)();
    std::string bytes = contents_of(path);
    bytes[bytes.size() - 1000] ^= 1;
    EXPECT_THAT(reading_bytes(bytes), refuses("checksum")) << to_string(format);
  }
  std::string no_byte_order = nersc_file(su3, {4}, "");
  no_byte_order.back() ^= 1;
  EXPECT_THAT(reading_bytes(no_byte_order), refuses("checksum"));
}

TEST_F(BadFile, NerscObservablesAreVerified) {
  const std::string format = "FLOATING_POINT = IEEE64BIG\n";
  const std::string plaquette = "PLAQUETTE = " + std::to_string(plaquette_of(su3) + 3e-5) + '\n';
  EXPECT_THAT(reading_bytes(nersc_file(su3, {}, format + plaquette)), refuses("plaquette"));
  EXPECT_THAT(reading_bytes(nersc_file(su3, {}, format + "LINK_TRACE = 0.1\n")),
              refuses("link trace"));
}

TEST_F(BadFile, NumbersThatAreNotFiniteAreRefused) {
  plain::Links broken = su3;
  broken.values.back()(2, 2) = NAN;
  EXPECT_THAT(reading_bytes(milc_file(broken, std::endian::big)), refuses("NaN"));
  links = field_from<LinkField<double>>(broken, lattice);
  for (const FileFormat format : file_formats) {
    EXPECT_THAT(writing(file_with("old"), format), refuses("NaN"));
    expect_only_the_old_file();
  }

  broken.values.back()(2, 2) = 1e39;
  file_with(npy_file(broken));
  EXPECT_THAT([&] { read_gauge<float>(exec, lattice, path); }, refuses("single precision"));
}

TEST_F(BadFile, OtherExtentsAreRefused) {
  EXPECT_THAT(reading_bytes(milc_file(plain::random_su3({6, 4, 2, 10}, 4, 1), std::endian::big)),
              AllOf(refuses("6,4,2,10"), refuses("4,6,2,10")));
}

TEST_F(BadFile, WhatAFormatCannotHonourIsRefused) {
  file_with("old");
  EXPECT_THAT(writing(path, FileFormat::milc, {.precision = FilePrecision::float64}),
              refuses("single precision only"));
  EXPECT_THAT(writing(path, FileFormat::openqcd, {.precision = FilePrecision::float32}),
              refuses("double precision only"));
  EXPECT_THAT(writing(path, FileFormat::nersc, {.logical_name = "x"}), refuses("logical name"));
  EXPECT_THAT(writing(path, FileFormat::ildg, {.chunk_bytes = 0}), refuses("chunk_bytes"));
  EXPECT_THAT(writing(path, static_cast<FileFormat>(9)), refuses("no format 9"));
  links = LinkField<double>(exec, lattice, {.conventions = {.staggered_phases = true}});
  EXPECT_THAT(writing(path, FileFormat::ildg), refuses("phases"));
  EXPECT_THAT([&] { read_gauge(exec, links, path); }, refuses("phases"));
  links = LinkField<double>(exec, lattice, {.parity = Parity::even});
  EXPECT_THAT(writing(path, FileFormat::ildg), refuses("only the even"));
  expect_only_the_old_file();
}

TEST_F(BadFile, AFolderThatIsMissingIsFoundBeforeWriting) {
  EXPECT_THAT(writing(path / "below", FileFormat::milc), refuses("cannot make a file"));
  EXPECT_THAT([&] { check_writable(MPI_COMM_WORLD, path / "below"); },
              refuses("cannot make a file"));
  check_writable(MPI_COMM_WORLD, file_with("old"));
  check_writable(MPI_COMM_WORLD, folder / "new");
  expect_only_the_old_file();
}

TEST_F(BadFile, WhatPermissionsForbidIsNamed) {
  file_with("old");
  const WithoutPrivileges as_any_user;
  const auto set_modes = [&](mode_t of_folder, mode_t of_file) {
    on_first_rank([&] {
      chmod(folder.c_str(), of_folder);
      chmod(path.c_str(), of_file);
    });
  };
  set_modes(0500, 0600);
  EXPECT_THAT(writing(path, FileFormat::nersc),
              AllOf(refuses(folder.string()), refuses("Permission denied")));
  EXPECT_THAT([&] { check_writable(MPI_COMM_WORLD, path); }, refuses("Permission denied"));
  set_modes(0700, 0400);
  EXPECT_THAT(writing(path, FileFormat::nersc), refuses("read-only"));
  expect_only_the_old_file();
  set_modes(0700, 0200);
  EXPECT_THAT(reading(path), refuses("check its permissions"));
}

TEST_F(BadFile, ADiskWithoutRoomIsFoundBeforeWriting) {
  file_with("old");
  const detail::Payload larger_than_any_disk{.format = FileFormat::milc,
                                             .extents = {4096, 4096, 4096, 4096}};
  const auto write = [&] {
    detail::write_file(
        communicator_of(lattice), path, larger_than_any_disk, {}, detail::frame_for,
        [](const auto&, const auto&) -> detail::Checksum { throw Error("the write has started"); });
  };
  EXPECT_THAT(write, refuses("needs 81064793292669024 bytes, and the disk has"));
  expect_only_the_old_file();
}

TEST_F(BadFile, OneRanksFileSizeLimitIsFoundBeforeItsSignal) {
  file_with("old");
  rlimit usual{};
  getrlimit(RLIMIT_FSIZE, &usual);
  const rlimit low{100000, usual.rlim_max};
  if (rank == world_size() - 1) setrlimit(RLIMIT_FSIZE, &low);
  EXPECT_THAT(writing(path, FileFormat::ildg), refuses("file size limit is 100000"));
  EXPECT_THAT(
      [&] {
        check_writable(MPI_COMM_WORLD, {PlannedFile{path, 100001}});
      },
      refuses("file size limit is 100000"));
  setrlimit(RLIMIT_FSIZE, &usual);
  expect_only_the_old_file();
}

TEST_F(BadFile, AWriteThatFailsOnOneRankLeavesTheOldFile) {
  file_with("old");
  const detail::Communicator& ranks = communicator_of(lattice);
  const auto write = [&] {
    detail::write_file(ranks, path, {.format = FileFormat::milc, .extents = {2, 2, 2, 2}}, {},
                       detail::frame_for, [&](const std::filesystem::path& temporary, const auto&) {
                         ranks.collectively([&] {
                           const detail::OpenFile file(
                               rank == world_size() - 1 ? "/dev/full" : temporary, O_WRONLY);
                           file.write(0, std::as_bytes(std::span("new")));
                         });
                         return detail::Checksum{};
                       });
  };
  EXPECT_THAT(write, refuses("cannot write the file (No space left on device)"));
  expect_only_the_old_file();
}

TEST_F(BadFile, AFileThatEndsEarlyIsNoEndlessRead) {
  std::array<std::byte, 4> bytes{};
  const detail::OpenFile file(file_with("old"), O_RDONLY);
  EXPECT_THAT([&] { file.read(0, bytes); }, refuses("ends at byte 3"));
}

TEST_F(BadFile, SinglePrecisionRefusesWhatIsBeyondItsRange) {
  for (const double scale : {1e-200, 1e-40, 1e60}) {
    SCOPED_TRACE(scale);
    const auto is_refused = refuses(scale < 1 ? "too small for single" : "too large for single");
    plain::Links scaled = su3;
    for (plain::Matrix& link : scaled.values) link = scale * link;
    file_with(npy_file(scaled));
    EXPECT_THAT([&] { read_gauge<float>(exec, lattice, path); }, is_refused);
    read_gauge(exec, links, path);
    EXPECT_EQ(distance(array_from(links), scaled), 0);

    file_with("old");
    EXPECT_THAT(writing(path, FileFormat::milc), is_refused);
    EXPECT_THAT(writing(path, FileFormat::npy, {.precision = FilePrecision::float32}), is_refused);
    expect_only_the_old_file();
  }
}

TEST_F(BadFile, SinglePrecisionTakesZerosAndTinyNumbersBesideOthers) {
  for (const double last : {0.0, 1e-30}) {
    plain::Links mostly_tiny = su3;
    for (plain::Matrix& link : mostly_tiny.values) link = last * 1e-100 * link;
    mostly_tiny.values.back()(0, 0) = last;  // on one rank only
    const plain::Links rounded = rounded_to_float(mostly_tiny);
    file_with(npy_file(mostly_tiny));
    EXPECT_EQ(distance(array_from(read_gauge<float>(exec, lattice, path)), rounded), 0);
    read_gauge(exec, links, path);
    writing(path, FileFormat::milc)();
    EXPECT_TRUE(contents_of(path) == milc_file(rounded, std::endian::little));
  }
}

TEST_F(BadFile, OneRanksOtherArgumentsFailAll) {
  if (world_size() == 1) GTEST_SKIP() << "needs two ranks";
  const bool odd_one = rank == 1;
  file_with("old");
  EXPECT_THAT(reading(odd_one ? folder / "other" : path), refuses("differ from rank 0's"));
  EXPECT_THAT(writing(path, odd_one ? FileFormat::milc : FileFormat::ildg),
              refuses("differ from rank 0's"));
  EXPECT_THAT(writing(path, FileFormat::milc, {.chunk_bytes = odd_one ? 0U : 1000U}),
              refuses("on rank 1"));
  EXPECT_THAT(writing(path, FileFormat::nersc, {.metadata = {.date = odd_one ? "today" : ""}}),
              refuses("differ from rank 0's"));
  EXPECT_THAT([&] { read_gauge(exec, links, path, {.ignore_checksum = odd_one}); },
              refuses("differ from rank 0's"));
  expect_only_the_old_file();
}

}  // namespace
}  // namespace quarkos::test
