// Files as other programs lay them out.

#include <sstream>

#include <quarkos/io/gauge_file.hpp>
#include <quarkos/io/npy.hpp>

#include "io/fixture.hpp"
#include "io/formats.hpp"

namespace quarkos::test::dialects_tests {
namespace {

using testing::AllOf;
using testing::HasSubstr;
constexpr auto big = std::endian::big;

struct Record {
  std::string type;
  std::string data;
};
using Message = std::vector<Record>;

enum class Flags { by_message, each_record_alone, none };

std::string lime_file(const std::vector<Message>& messages, Flags flags = Flags::by_message) {
  std::string bytes;
  for (const Message& message : messages) {
    for (const Record& record : message) {
      const int place =
          (&record == message.data() ? 0x8000 : 0) | (&record == &message.back() ? 0x4000 : 0);
      const int same_for_all = flags == Flags::none ? 0 : 0xc000;
      bytes +=
          lime_record(record.type, record.data, flags == Flags::by_message ? place : same_for_all);
    }
  }
  return bytes;
}

Record scidac_record(const std::string& type, const std::string& precision, int size, int count) {
  return {"scidac-private-record-xml",
          detail::concatenate("<datatype>", type, "</datatype><precision>", precision,
                              "</precision><typesize>", size, "</typesize><datacount>", count,
                              "</datacount>")};
}

Record checksum_of(const std::string& payload, std::size_t site_bytes) {
  return {"scidac-checksum", scidac_checksum_xml(payload, site_bytes)};
}

/// A LIME file with one choice of each habit that writers have.
struct Habits {
  enum Description { ildg, scidac, scidac_with_ieee_name, grid, bare, descriptions };
  enum Sums { after_data, before_data, absent, placeholder, kinds_of_sums };
  enum Ending { padded, unpadded, newline, unpadded_newline, endings };

  static constexpr int count = descriptions * (kinds_of_sums * (endings * 3 * 16));

  explicit Habits(int n) {
    const auto next = [&](int choices) { return std::exchange(n, n / choices) % choices; };
    description = static_cast<Description>(next(descriptions));
    sums = static_cast<Sums>(next(kinds_of_sums));
    ending = static_cast<Ending>(next(endings));
    flags = static_cast<Flags>(next(3));
    real_bytes = next(2) == 0 ? 8 : 4;
    scalar_first = next(2) == 1;
    second_field = next(2) == 1;
    has_sign = next(2) == 1;
  }

  /// Without flags, a SciDAC file that ends with the links is one that was cut.
  bool looks_cut() const {
    return sums == absent && flags == Flags::none && !second_field &&
           (description == scidac || description == scidac_with_ieee_name);
  }

  Message field(const Record& data, int site_bytes, Message message) const {
    if (sums == before_data) message.push_back(checksum_of(data.data, site_bytes));
    message.push_back(data);
    if (description == grid) message.push_back({"FieldNormMetaData", "<norm2>1</norm2>"});
    if (sums == after_data) message.push_back(checksum_of(data.data, site_bytes));
    if (sums == placeholder) message.push_back({"scidac-checksum", "<suma>1</suma><sumb>2</sumb>"});
    return message;
  }

  Message gauge_field(const plain::Links& links) const {
    const auto [x, y, z, t] = links.extents;
    const int bits = 8 * real_bytes;
    const std::string ieee_name = detail::concatenate("IEEE", bits, "BIG");
    Message records;
    if (description == ildg) {
      records.push_back({"ildg-format", ildg_format_record(links.extents, bits).substr(144)});
    } else if (description == grid) {
      records.push_back(
          {"grid-format",
           detail::concatenate("<dimension><elem>", x, "</elem><elem>", y, "</elem><elem>", z,
                               "</elem><elem>", t,
                               "</elem></dimension><boundary><elem>PERIODIC</elem></boundary>")});
    }
    if (description != ildg && description != bare) {
      const char* letter = bits == 64 ? "D" : "F";
      records.push_back(scidac_record("ColorMatrix",
                                      description == scidac_with_ieee_name ? ieee_name : letter,
                                      18 * real_bytes, 4));
    }
    return field({description == scidac ? "scidac-binary-data" : "ildg-binary-data",
                  payload_of(links, {real_bytes})},
                 72 * real_bytes, records);
  }

  std::string file_of(const plain::Links& links, const plain::Links& others) const {
    const auto [x, y, z, t] = links.extents;
    std::vector<Message> messages;
    if (description == scidac || description == scidac_with_ieee_name) {
      messages.push_back({{"scidac-private-file-xml",
                           detail::concatenate("<dims>", x, ' ', y, ' ', z, ' ', t, "</dims>")}});
    }
    if (scalar_first) {
      messages.push_back(field({"scidac-binary-data", std::string(8 * x * y * z * t, 's')}, 8,
                               {scidac_record("QDP_D_Real", "D", 8, 1)}));
    }
    messages.push_back(gauge_field(has_sign ? with_boundary_sign(links) : links));
    if (second_field) messages.push_back(gauge_field(others));

    std::string bytes = lime_file(messages, flags);
    if (ending == unpadded || ending == unpadded_newline) {
      bytes.erase(bytes.size() - -messages.back().back().data.size() % 8);
    }
    return ending == newline || ending == unpadded_newline ? bytes + '\n' : bytes;
  }

  Description description;
  Sums sums;
  Ending ending;
  Flags flags;
  int real_bytes;
  bool scalar_first;
  bool second_field;
  bool has_sign;
};

TEST(LimeHabits, EveryCombinationGivesTheFirstLinksAndTheirOwnSums) {
  const plain::Links links = plain::random_su3({2, 1, 3, 1}, 4, 1);
  const plain::Links others = plain::random_su3(links.extents, 4, 2);
  const detail::Extents extents{2, 1, 3, 1};
  for (int n = 0; n < Habits::count; ++n) {
    const Habits habits(n);
    SCOPED_TRACE(n);
    const std::string bytes = habits.file_of(links, others);
    std::istringstream file(bytes);
    if (habits.looks_cut()) {
      EXPECT_THAT([&] { detail::parse_gauge_header(file); }, refuses("cut short"));
      continue;
    }
    const bool bare = habits.description == Habits::bare;
    if (bare) {
      ASSERT_THROW(detail::parse_gauge_header(file), MissingExtents);
    }
    const detail::Header header =
        detail::parse_gauge_header(file, bare ? std::optional(extents) : std::nullopt);
    const detail::Payload& payload = header.payload;
    const std::string stored =
        payload_of(habits.has_sign ? with_boundary_sign(links) : links, {habits.real_bytes});
    ASSERT_EQ(payload.extents, extents);
    ASSERT_TRUE(bytes.substr(payload.offset, payload.bytes()) == stored);
    ASSERT_EQ(header.gauge_fields, habits.second_field ? 2 : 1);
    ASSERT_EQ(header.other_contents.empty(),
              !habits.scalar_first && habits.description != Habits::grid);
    ASSERT_EQ(payload.checksum_kind == detail::ChecksumKind::none, habits.sums == Habits::absent);
    if (habits.sums == Habits::after_data || habits.sums == Habits::before_data) {
      ASSERT_EQ(detail::concatenate(std::hex, "<suma>", payload.checksum[0], "</suma><sumb>",
                                    payload.checksum[1], "</sumb>"),
                scidac_checksum_xml(stored, 72 * habits.real_bytes));
    }
  }
}

class Dialect : public WithFolder {
 protected:
  GaugeFileInfo read(const std::string& bytes, const ReadOptions& options = {}) const {
    return read_gauge(exec, links, file_with(bytes), options);
  }
  auto reading(const std::string& bytes) const {
    return [this, bytes] { read(bytes); };
  }

  const LinkField<double> links{exec, lattice};
  const std::string payload = payload_of(su3, {});
  const Record dims{"scidac-private-file-xml", "<dims>4 6 2 10</dims><volfmt>0</volfmt>"};
  const Record matrices = scidac_record("QDP_D3_ColorMatrix", "D", 144, 4);
};

TEST_F(Dialect, CombinedHabitsLoadOnEveryGrid) {
  const plain::Links others = plain::random_su3(file_extents, 4, 2);
  const std::vector<Lattice> grids = every_decomposition(file_extents);
  constexpr int stride = 67;  // a prime, so that every habit meets every grid
  for (int n = 0; n < Habits::count; n += stride) {
    const Habits habits(n);
    if (habits.looks_cut()) continue;
    const LinkField<double> field(exec, grids[n / stride % grids.size()]);
    SCOPED_TRACE(detail::concatenate(n, ", ", describe(field.lattice())));
    file_with(habits.file_of(su3, others));
    const bool ignore = habits.sums == Habits::placeholder;
    if (ignore) {
      EXPECT_THROW(read_gauge(exec, field, path), ChecksumMismatch);
    }
    const GaugeFileInfo info = read_gauge(exec, field, path, {.ignore_checksum = ignore});
    EXPECT_EQ(distance(array_from(field), habits.real_bytes == 8 ? su3 : rounded_to_float(su3)), 0);
    const auto if_stored = ignore ? ChecksumState::ignored : ChecksumState::verified;
    EXPECT_EQ(info.checksum, habits.sums == Habits::absent ? ChecksumState::none : if_stored);
    EXPECT_EQ(info.boundary_sign_removed, habits.has_sign);
    EXPECT_EQ(info.gauge_fields, habits.second_field ? 2 : 1);
  }
}

TEST_F(Dialect, AChecksumBeforeTheDataIsVerified) {
  std::string damaged = payload;
  damaged[1007] ^= 1;
  EXPECT_THROW(read(lime_file(
                   {{dims}, {matrices, checksum_of(payload, 576), {"ildg-binary-data", damaged}}})),
               ChecksumMismatch);
}

TEST_F(Dialect, ACutBeforeTheChecksumIsRefusedWhateverLiesBetween) {
  const Record sums = checksum_of(payload, 576);
  const std::string whole = lime_file(
      {{dims}, {matrices, {"ildg-binary-data", payload}, {"FieldNormMetaData", "1"}, sums}});
  EXPECT_THAT(reading(whole.substr(0, whole.size() - lime_record(sums.type, sums.data).size())),
              refuses("cut short"));
}

TEST_F(Dialect, AFieldWithoutSumsDoesNotTakeItsNeighbours) {
  const std::string other = payload_of(plain::random_su3(file_extents, 4, 2), {});
  const GaugeFileInfo info =
      read(lime_file({{dims},
                      {matrices, {"scidac-binary-data", payload}},
                      {checksum_of(other, 576), matrices, {"scidac-binary-data", other}}}));
  EXPECT_EQ(info.checksum, ChecksumState::none);
}

TEST_F(Dialect, FermionsOfTheSizeOfLinksArePassedOver) {
  const GaugeFileInfo info =
      read(lime_file({{dims},
                      {scidac_record("QDP_D3_DiracFermion", "D", 192, 3),
                       {"scidac-binary-data", std::string(payload.size(), '\0')}},
                      {matrices, {"scidac-binary-data", payload}}}));
  EXPECT_EQ(distance(array_from(links), su3), 0);
  EXPECT_THAT(info.other_contents, testing::ElementsAre(HasSubstr("QDP_D3_DiracFermion")));
}

TEST_F(Dialect, ALaterFieldDoesNotStandInForADamagedOne) {
  EXPECT_THAT(reading(lime_file({{dims},
                                 {matrices, {"scidac-binary-data", payload.substr(576)}},
                                 {matrices, {"scidac-binary-data", payload}}})),
              refuses("corrupt"));
}

TEST_F(Dialect, EachPartOfAQioPartfileIsRefusedAsOne) {
  const Record sites{"scidac-sitelist", std::string(960, '\0')};
  const Record half{"scidac-binary-data", payload.substr(payload.size() / 2)};
  const Record of_parts{dims.type, replaced(dims.data, "volfmt>0", "volfmt>2")};
  EXPECT_THAT(reading(lime_file({{of_parts, sites}, {matrices, half}})), refuses("QIO partfile"));
  EXPECT_THAT(reading(lime_file({{sites}, {half}})), refuses("QIO partfile"));
}

TEST_F(Dialect, ExtentsAreAskedForAndChecked) {
  const auto inspecting = [&](const std::optional<Coords>& extents) {
    return [this, extents] { return inspect_gauge(MPI_COMM_WORLD, path, extents); };
  };
  file_with(lime_record("ildg-binary-data", payload));
  EXPECT_THAT(inspecting({}), testing::ThrowsMessage<MissingExtents>(
                                  AllOf(HasSubstr("extents"), HasSubstr(path.string()))));
  EXPECT_EQ(inspecting(lattice.extents())().precision, FilePrecision::float64);
  EXPECT_THAT(inspecting(Coords{4, 6, 2, 8}), refuses("check the extents"));
  EXPECT_THAT(inspecting(Coords{4, 6, 2, 20}), refuses("check the extents"));

  file_with(milc_file(su3, big));
  EXPECT_EQ(inspecting(lattice.extents())().checksum, ChecksumState::unchecked);
  EXPECT_THAT(inspecting(Coords{6, 4, 2, 10}), AllOf(refuses("6,4,2,10"), refuses("4,6,2,10")));
}

TEST_F(Dialect, MilcSumsOfSignedWordsVerifyOnEveryGrid) {
  for (const MilcSums sums : {MilcSums::signed_words, MilcSums::signed_words_short_shift}) {
    std::string bytes = milc_file(su3, big, sums);
    for (const Lattice& split : every_decomposition(file_extents)) {
      EXPECT_EQ(read_gauge(exec, LinkField<float>(exec, split), file_with(bytes)).checksum,
                ChecksumState::verified);
    }
    bytes[1000] ^= 0x40;
    EXPECT_THROW(read(bytes), ChecksumMismatch);
  }
}

TEST_F(Dialect, MilcSumsOfZeroAreNone) {
  const GaugeFileInfo info = read(milc_file(su3, big, MilcSums::zeros), {.ignore_checksum = true});
  EXPECT_EQ(info.checksum, ChecksumState::none);
  EXPECT_FALSE(read(milc_file(su3, big, MilcSums::zeros)).has_checksum);
  EXPECT_EQ(distance(array_from(links), rounded_to_float(su3)), 0);
}

TEST_F(Dialect, IgnoringNerscFiguresStillFindsTheByteOrder) {
  for (const std::endian order : {big, std::endian::little}) {
    const std::string bytes =
        nersc_file(su3, {8, order}, "FLOATING_POINT = IEEE64\nCHECKSUM = 1\nPLAQUETTE = 0.9\n");
    EXPECT_THROW(read(bytes), ChecksumMismatch);
    EXPECT_EQ(read(bytes, {.ignore_checksum = true}).checksum, ChecksumState::ignored);
    EXPECT_EQ(distance(array_from(links), su3), 0);
  }
}

TEST_F(Dialect, TheChecksumSettlesTheByteOrderOfLinksThatAreNotUnitary) {
  const plain::Links rough = plain::random_matrices(file_extents, 4, 1);
  read(nersc_file(rough, {8, std::endian::little}, "FLOATING_POINT = IEEE64\n"));
  EXPECT_EQ(distance(array_from(links), rough), 0);
}

TEST_F(Dialect, TheBoundarySignLeavesEveryFormatOnEveryGrid) {
  const plain::Links negated = with_boundary_sign(su3);
  for (const FileFormat format : file_formats) {
    write_gauge(exec, field_from<LinkField<double>>(negated, lattice), path, format);
    for (const Lattice& split : every_decomposition(file_extents)) {
      SCOPED_TRACE(to_string(format) + (", " + describe(split)));
      const LinkField<float> field(exec, split);
      EXPECT_TRUE(read_gauge(exec, field, path).boundary_sign_removed);
      EXPECT_EQ(distance(array_from(field), rounded_to_float(su3)), 0);
    }
  }
  read_npy(exec, links, file_with(npy_file(negated)));
  EXPECT_EQ(distance(array_from(links), negated), 0);
}

TEST_F(Dialect, OtherSignsStay) {
  plain::Links one_more = with_boundary_sign(su3);
  one_more({1, 1, 1, 0}, 2) = -1.0 * one_more({1, 1, 1, 0}, 2);
  plain::Links one_less = with_boundary_sign(su3);
  one_less.values.back() = su3.values.back();
  for (const plain::Links& stored : {one_more, one_less, plain::with_phases(su3)}) {
    EXPECT_FALSE(read(npy_file(stored)).boundary_sign_removed);
    EXPECT_EQ(distance(array_from(links), stored), 0);
  }
}

TEST_F(Dialect, OpenQcdHasItsOrderOnEveryGridAndForEveryChunkLimit) {
  for (const plain::Site& extents : {file_extents, plain::Site{2, 2, 12, 4}}) {
    const plain::Links expected = plain::random_su3(extents, 4, 3);
    const std::string bytes = openqcd_file(expected);
    for (const Lattice& split : every_decomposition(extents)) {
      for (const std::size_t limit : {std::size_t{1000}, default_chunk_bytes}) {
        SCOPED_TRACE(describe(split) + ", limit " + std::to_string(limit));
        const LinkField<double> field(exec, split);
        const GaugeFileInfo info =
            read_gauge(exec, field, file_with(bytes), {.chunk_bytes = limit});
        EXPECT_EQ(info.checksum, ChecksumState::verified);
        EXPECT_EQ(distance(array_from(field), expected), 0);
        write_gauge(exec, field, path, FileFormat::openqcd, {.chunk_bytes = limit});
        // The plaquette's last bits depend on the order of its sum.
        EXPECT_TRUE(contents_of(path).replace(16, 8, bytes, 16, 8) == bytes);
      }
    }
  }
}

TEST_F(Dialect, OpenQcdIsVerifiedByItsPlaquette) {
  std::string bytes = openqcd_file(su3);
  bytes[24 + 8 * 1000 + 5] ^= 1;  // about 1e-4 of one number
  EXPECT_THAT(reading(bytes), testing::ThrowsMessage<ChecksumMismatch>(HasSubstr("plaquette")));
  EXPECT_EQ(read(bytes, {.ignore_checksum = true}).checksum, ChecksumState::ignored);
}

TEST_F(Dialect, AGaugeFileIsKnownByItsStart) {
  EXPECT_FALSE(is_gauge_file(MPI_COMM_WORLD, path));
  EXPECT_FALSE(is_gauge_file(MPI_COMM_WORLD, folder));
  for (const std::string& other : {std::string(), std::string(99, '\0'), npy_file(su3)}) {
    EXPECT_FALSE(is_gauge_file(MPI_COMM_WORLD, file_with(other)));
  }
  for (const std::string& whole : {milc_file(su3, big), nersc_file(su3, {}, ""), openqcd_file(su3),
                                   lime_record("ildg-binary-data", payload)}) {
    EXPECT_TRUE(is_gauge_file(MPI_COMM_WORLD, file_with(whole)));
    EXPECT_TRUE(is_gauge_file(MPI_COMM_WORLD, file_with(whole.substr(0, 20))));
  }
}

}  // namespace
}  // namespace quarkos::test::dialects_tests
