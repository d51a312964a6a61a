// What gauge files say of themselves.

#include <algorithm>

#include <quarkos/io/gauge_file.hpp>

#include "io/fixture.hpp"

namespace quarkos::test {
namespace {

using namespace std::string_literals;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

class Metadata : public WithFolder {
 protected:
  GaugeFileInfo info_of(const std::string& bytes) const {
    return read_gauge(exec, links, file_with(bytes));
  }

  GaugeFileInfo written_with(FileFormat format, const GaugeMetadata& metadata) const {
    write_gauge(exec, links, path, format, {.metadata = metadata});
    return read_gauge(exec, links, path);
  }

  std::string ildg_with(const std::string& before, const std::string& after = "") const {
    return before + ildg_format_record(file_extents, 64) +
           lime_record("ildg-binary-data", payload_of(su3, {})) + after;
  }

  const LinkField<double> links = field_from<LinkField<double>>(su3, lattice);
  const GaugeMetadata labelled{.logical_name = "lfn://ildg/run.1230",
                               .sequence_number = 1230,
                               .ensemble_id = "l46",
                               .ensemble_label = "beta = 6.7",
                               .date = "Wed Oct 10 14:27:08 2001",
                               .boundaries = {"", "", "", "ANTIPERIODIC"},
                               .header_entries = {{"CREATOR", "CPS"}, {"nx", "4"}, {"nx", "8"}}};
  const std::array<FileFormat, 3> roomy{FileFormat::nersc, FileFormat::ildg, FileFormat::scidac};
};

TEST_F(Metadata, IsReadFromANerscHeader) {
  const GaugeFileInfo info = info_of(nersc_file(
      su3, {4},
      "ILDG_LFN = lfn://ildg/run.1230\nsequence_number=1230\nENSEMBLE_ID = l46\nCREATOR = CPS\n"
      "ENSEMBLE_LABEL = beta = 6.7\nCREATION_DATE = Wed Oct 10 14:27:08 2001\nnx = 4\nnx = 8\n"
      "BOUNDARY_1 = PERIODIC\nBOUNDARY_4 = ANTIPERIODIC\nSEQUENCE_NUMBER = 7\nEMPTY =\n"));
  EXPECT_EQ(info.metadata, labelled);
  EXPECT_THAT(info.other_contents, IsEmpty());
}

TEST_F(Metadata, IsReadFromLimeRecords) {
  const GaugeFileInfo info = info_of(ildg_with(
      lime_record("scidac-file-xml", "not XML\0"s) +
          lime_record("scidac-record-xml", "<a>\n</a>\n") +
          lime_record("scidac-private-record-xml", "<date>then</date>") +
          lime_record("grid-format",
                      "<ensemble_id>a&amp;b</ensemble_id><sequence_number>5</sequence_number>"),
      lime_record("ildg-data-lfn", "lfn://after\n\0"s)));
  const GaugeMetadata expected{.logical_name = "lfn://after",
                               .sequence_number = 5,
                               .ensemble_id = "a&b",
                               .date = "then",
                               .file_xml = "not XML",
                               .record_xml = "<a>\n</a>\n"};
  EXPECT_EQ(info.metadata, expected);
  EXPECT_THAT(info.other_contents, ElementsAre(HasSubstr("grid-format")));
}

TEST_F(Metadata, IsReadFromAMilcHeader) {
  const std::string bytes = milc_file(su3, std::endian::big).replace(20, 9, "then\0junk"s);
  EXPECT_EQ(info_of(bytes).metadata, GaugeMetadata{.date = "then"});
}

TEST_F(Metadata, NoneIsReadWhereNoneWasWritten) {
  for (const FileFormat format : file_formats) {
    const GaugeFileInfo info = written_with(format, {});
    EXPECT_EQ(info.metadata, GaugeMetadata{}) << to_string(format);
    EXPECT_THAT(lost_in_rewrite(info, FileFormat::npy), IsEmpty()) << to_string(format);
  }
}

TEST_F(Metadata, EachFormatKeepsWhatItCanHold) {
  for (const FileFormat format : roomy) {
    EXPECT_EQ(written_with(format, labelled).metadata, labelled) << to_string(format);
  }
  EXPECT_EQ(written_with(FileFormat::milc, labelled).metadata,
            GaugeMetadata{.date = labelled.date});
  EXPECT_EQ(written_with(FileFormat::openqcd, labelled).metadata, GaugeMetadata{});

  GaugeMetadata with_xml = labelled;
  with_xml.record_xml = "<info>\n\0</info>\n"s;
  EXPECT_EQ(written_with(FileFormat::ildg, with_xml).metadata, with_xml);
  EXPECT_EQ(written_with(FileFormat::nersc, with_xml).metadata, labelled);

  write_gauge(exec, links, path, FileFormat::ildg, {.logical_name = "mine", .metadata = labelled});
  EXPECT_EQ(inspect_gauge(MPI_COMM_WORLD, path).metadata.logical_name, "mine");
}

TEST_F(Metadata, NerscHasEachKeyOnceWhereOtherCodesLook) {
  written_with(FileFormat::nersc, labelled);
  const std::string file = contents_of(path);
  for (const std::string line : {"BOUNDARY_4 = ANTIPERIODIC", "BOUNDARY_3 = PERIODIC",
                                 "SEQUENCE_NUMBER = 1230", "ENSEMBLE_ID = l46", "CREATOR = CPS"}) {
    const std::string key = '\n' + line.substr(0, line.find(' '));
    EXPECT_EQ(file.find(key), file.find('\n' + line + '\n')) << line;
    EXPECT_EQ(file.find(key), file.rfind(key)) << line;
    EXPECT_NE(file.find(key), std::string::npos) << line;
  }
}

TEST_F(Metadata, TextStaysText) {
  const std::string text = " a\nEND_HEADER\r\nPLAQUETTE = 9\0\\x41</value><lx>2</lx>&amp;λ "s;
  const GaugeMetadata awkward{.ensemble_id = text,
                              .date = "</date><precision>F</precision>\n",
                              .boundaries = {text},
                              .header_entries = {{text, text}, {"END_HEADER", "="}}};
  for (const FileFormat format : roomy) {
    SCOPED_TRACE(to_string(format));
    EXPECT_EQ(written_with(format, awkward).metadata, awkward);
    const std::string file = contents_of(path);
    const std::string header = file.substr(0, file.find(payload_of(su3, {})));
    EXPECT_EQ(header.find("END_HEADER"),
              format == FileFormat::nersc ? header.size() - 11 : std::string::npos);
    EXPECT_THAT(header, Not(HasSubstr(format == FileFormat::nersc ? "\nPLAQUETTE = 9" : "<lx>2")));
  }
}

TEST_F(Metadata, EntriesCannotRestateThePayloadOrOverflowOtherReaders) {
  GaugeMetadata metadata{.ensemble_label = std::string(2000, 'x'),
                         .header_entries = {{"Plaquette", "9"}, {"DIMENSION_1", "2"}}};
  metadata.header_entries.resize(5000, {"n", "1"});
  GaugeFileInfo info = written_with(FileFormat::nersc, metadata);
  const std::string file = contents_of(path);
  const std::string header = file.substr(0, file.find("END_HEADER"));
  EXPECT_THAT(header, Not(HasSubstr("= 9\n")));
  EXPECT_LT(std::ranges::count(header, '\n'), 128);
  info.metadata = metadata;
  EXPECT_THAT(lost_in_rewrite(info, FileFormat::nersc),
              ElementsAre("the ensemble label", "the header's other entries"));
}

TEST_F(Metadata, AHugeUserRecordIsNamedAndNotRead) {
  const GaugeFileInfo info =
      info_of(ildg_with(lime_record("scidac-record-xml", std::string(2 << 20, 'x'))));
  EXPECT_EQ(info.metadata, GaugeMetadata{});
  EXPECT_THAT(lost_in_rewrite(info, FileFormat::ildg), ElementsAre(HasSubstr("scidac-record-xml")));
}

TEST_F(Metadata, ARewritesLossesAreNamed) {
  GaugeFileInfo info =
      written_with(FileFormat::ildg, {.sequence_number = 5, .date = "then", .file_xml = "<a/>"});
  EXPECT_THAT(lost_in_rewrite(info, FileFormat::scidac), IsEmpty());
  EXPECT_THAT(lost_in_rewrite(info, FileFormat::nersc), ElementsAre("the file XML"));
  EXPECT_THAT(lost_in_rewrite(info, FileFormat::milc),
              ElementsAre("double precision", "the sequence number", "the file XML"));
  EXPECT_THAT(lost_in_rewrite(info, FileFormat::milc, FilePrecision::float32),
              ElementsAre("the sequence number", "the file XML"));

  info = info_of(ildg_with(lime_record("xlf-info", "x")) + ildg_with(""));
  EXPECT_THAT(lost_in_rewrite(info, FileFormat::ildg),
              ElementsAre("the second gauge field", HasSubstr("xlf-info")));
  info = info_of(npy_file(with_boundary_sign(su3)));
  EXPECT_THAT(lost_in_rewrite(info, FileFormat::ildg), ElementsAre(HasSubstr("boundary sign")));
  info = written_with(FileFormat::ildg, {});
  info.checksum = ChecksumState::ignored;
  EXPECT_THAT(lost_in_rewrite(info, FileFormat::ildg), ElementsAre(HasSubstr("checksum")));
}

TEST_F(Metadata, AFilesSizeIsKnownBeforehand) {
  for (const FileFormat format : file_formats) {
    written_with(format, labelled);
    const std::int64_t spare = gauge_file_bytes(lattice.extents(), format, {.metadata = labelled}) -
                               std::ssize(contents_of(path));
    EXPECT_TRUE(0 <= spare && spare < 64) << to_string(format) << ' ' << spare;
  }
}

}  // namespace
}  // namespace quarkos::test
