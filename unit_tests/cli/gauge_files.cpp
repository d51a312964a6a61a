// What the commands make of a gauge file's dialect and metadata.

#include "cli/program.hpp"

namespace quarkos::test {
namespace {

using testing::HasSubstr;
using testing::Not;

class GaugeFiles : public Program {
 protected:
  std::string nersc(const std::string& lines) const {
    return nersc_file(links, {}, "FLOATING_POINT = IEEE64BIG\n" + lines);
  }
  std::string ildg_field() const {
    return ildg_format_record(links.extents, 64) +
           lime_record("ildg-binary-data", payload_of(links, {}));
  }

  void expect_kept(const std::string& bytes, const std::string& options, const std::string& cause) {
    save(folder / "only", bytes);
    expect_refusal("convert only ./only --overwrite " + options, cause, 2);
    EXPECT_TRUE(contents_of(folder / "only") == bytes);
  }
};

TEST_F(GaugeFiles, EveryCommandTakesExtentsAndIgnoresAChecksum) {
  const std::string payload = payload_of(links, {});
  save(folder / "odd", lime_record("ildg-binary-data", payload) +
                           lime_record("scidac-checksum",
                                       scidac_checksum_xml(std::string(payload.size(), 'x'), 576)));
  save(folder / "in", npy_file(">c16", "6, 6, 6, 6, 3",
                               payload_of(plain::random_vectors(links.extents, 1, 1), {})));
  expect_refusal("info odd", "--lattice", 2);
  expect_refusal("smear odd --lattice 6^4", "--ignore-checksum", 2);
  for (const std::string command :
       {"info odd", "convert odd out --format npy", "smear odd", "force odd",
        "gauge-force odd --beta 6", "apply odd --operator hisq --in in --out out",
        "solve odd --masses 1 --source in --out out"}) {
    EXPECT_THAT(succeed(command + " --lattice 6^4 --ignore-checksum --no-tuning").out,
                testing::ContainsRegex("checksum +unverified"));
  }
}

TEST_F(GaugeFiles, ConvertCarriesWhatTheFormatHoldsAndNamesTheRest) {
  save(folder / "a", nersc("SEQUENCE_NUMBER = 1200\nENSEMBLE_LABEL = 007\nBOUNDARY_4 = "
                           "ANTIPERIODIC\nCREATOR = me\n"));
  EXPECT_THAT(succeed("convert a a --format nersc", {2}).out, Not(HasSubstr("not_carried_over")));
  const Outcome info = succeed("info a --json");
  EXPECT_EQ(info.json("sequence_number"), "1200");
  EXPECT_EQ(info.json("ensemble_label"), R"("007")");
  EXPECT_EQ(info.json("boundaries"), R"(["PERIODIC","PERIODIC","PERIODIC","ANTIPERIODIC"])");
  EXPECT_THAT(info.json("header_entries"), HasSubstr(R"(["CREATOR","me"])"));
  EXPECT_THAT(succeed("convert a b --format openqcd --json").json("not_carried_over"),
              HasSubstr("sequence number"));
  succeed("convert b c --format npy", {3});
  EXPECT_TRUE(contents_of(folder / "c") == npy_file(links));
}

TEST_F(GaugeFiles, MetadataCannotSteerATerminalOrBreakJson) {
  save(folder / "a", lime_record("ildg-data-lfn", "é\033[2J\n\xff\xc2\x9b\"z") + ildg_field());
  EXPECT_THAT(succeed("info a").out, HasSubstr(" é\\x1b[2J\\n\uFFFD\\x9b\"z\n"));
  EXPECT_EQ(succeed("info a --json").json("logical_name"), "\"é\\u001b[2J\\n\uFFFD\xc2\x9b\\\"z\"");
}

TEST_F(GaugeFiles, ConvertingInPlaceLosesNothingUnasked) {
  expect_kept(ildg_field() + ildg_field(), "--format ildg", "write to another file");
  expect_kept(ildg_field() + lime_record("xlf-info", "beta = 6"), "--format ildg", "xlf-info");
  expect_kept(nersc("SEQUENCE_NUMBER = 7\n"), "--format npy", "sequence number");
  expect_kept(npy_file(links), "--format milc", "--precision single");
  expect_kept(milc_file(links, std::endian::little), "--format milc --ignore-checksum",
              "would lose the checksum that was ignored");
  succeed("convert only only --format milc --precision single");
  EXPECT_TRUE(contents_of(folder / "only") == milc_file(links, std::endian::little));
}

class Dialects : public Program {
 protected:
  void SetUp() override {
    if (!link_data({"dialects", "released"})) GTEST_SKIP() << "set QUARKOS_DATA_DIR";
  }

  /// Expects the links that all the files hold.
  Outcome load(const std::string& arguments, const std::string& checksum, double rounding = 0) {
    Outcome outcome = succeed("convert --json --format npy dialects/" + arguments + " out", {2});
    EXPECT_LE(npy_distance(folder / "out", folder / original), rounding) << arguments;
    EXPECT_EQ(outcome.json("input_checksum"), '"' + checksum + '"') << arguments;
    return outcome;
  }

  const std::string original = "released/baae323/links.npy";
};

TEST_F(Dialects, GiveTheLinksAndSayWhatWasVerified) {
  for (const char* name :
       {"unpadded.ildg", "trailing_newline.ildg", "grid_checkpoint.scidac",
        "after_another_field.scidac", "precision_name.scidac", "links.openqcd"}) {
    load(name, "ok");
  }
  load("signed_checksum.milc", "ok", 6e-8);
  load("zero_checksum.milc", "none", 6e-8);
  load("bare.lime --lattice 2x4x2x6", "none");
  load("placeholder_checksum.ildg --ignore-checksum", "unverified");
  EXPECT_EQ(load("two_fields.ildg", "ok").json("gauge_fields"), "2");
  expect_refusal("info dialects/bare.lime", "--lattice");
  expect_refusal("info dialects/placeholder_checksum.ildg", "--ignore-checksum");
  expect_refusal("info dialects/damaged_checksum_first.ildg", "checksum", 3);
}

TEST_F(Dialects, ABoundarySignIsTakenOutAndReported) {
  EXPECT_EQ(
      succeed("smear dialects/boundary_sign.scidac --fat signed --json", {3}).json("boundary_sign"),
      R"("removed")");
  EXPECT_THAT(succeed("smear " + original + " --fat plain").out, Not(HasSubstr("boundary_sign")));
  EXPECT_TRUE(contents_of(folder / "signed") == contents_of(folder / "plain"));
}

}  // namespace
}  // namespace quarkos::test
