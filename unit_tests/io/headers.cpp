// The parsers alone, on bytes in memory.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <random>
#include <sstream>

#include <quarkos/base/error.hpp>

#include "io/files.hpp"
#include "io/formats.hpp"

namespace quarkos::test::headers_tests {
namespace {

using detail::Payload;
using testing::HasSubstr;
constexpr auto big = std::endian::big;
constexpr auto little = std::endian::little;

Payload parse(const std::string& bytes) {
  std::istringstream file(bytes);
  return detail::parse_gauge_header(file).payload;
}

std::string complaint(const std::string& bytes) {
  try {
    parse(bytes);
  } catch (const Error& error) {
    return error.what();
  }
  return "";
}

Payload small_payload(FileFormat format) {
  Payload payload = detail::payload_to_write(format, FilePrecision::float32, {});
  payload.extents = {2, 1, 1, 1};
  if (format == FileFormat::openqcd) payload.extents = {2, 2, 2, 2};
  payload.plaquette = payload.link_trace = 0;
  return payload;
}

std::string small_file(FileFormat format) {
  const Payload payload = small_payload(format);
  const detail::Frame frame = frame_for(payload, {});
  return frame.before + std::string(payload.bytes(), '\0') + frame.after;
}

TEST(Header, UnknownFormatsAndOldVersionsAreNamed) {
  EXPECT_THAT(complaint(""), HasSubstr("empty"));
  EXPECT_THAT(complaint("\x1f\x8b\x08\x1b[2J"),
              HasSubstr("unknown format: the file starts with \"????[2J\""));
  EXPECT_THAT(complaint(bytes_of(59354, 4, big)), HasSubstr("old MILC format (versions 1 to 4)"));
  EXPECT_THAT(complaint(bytes_of(53546, 4, little)), HasSubstr("old MILC format (of 1996)"));
  EXPECT_THAT(complaint(small_file(FileFormat::milc).replace(84, 1, "\1")),
              HasSubstr("checkpoints"));
}

TEST(Header, ClaimsBeyondTheFileAreRefused) {
  const auto milc_with = [](std::uint32_t extent) {
    const std::string word = bytes_of(extent, 4, little);
    return small_file(FileFormat::milc).replace(4, 16, word + word + word + word);
  };
  EXPECT_THAT(complaint(milc_with(1024)), HasSubstr("has 672 bytes"));
  EXPECT_THAT(complaint(milc_with(1024)), HasSubstr("calls for 316659348799584"));
  for (const std::uint32_t extent : {0U, 65536U, 0x7fffffffU, 0xfffffffcU}) {
    EXPECT_THAT(complaint(milc_with(extent)), HasSubstr("absurd")) << extent;
  }
  EXPECT_THAT(complaint(small_file(FileFormat::milc) + '\n'), HasSubstr("too long"));

  const std::string nersc = small_file(FileFormat::nersc);
  EXPECT_THAT(complaint(replaced(nersc, "_1 = 2", "_1 = -2")), HasSubstr("absurd"));
  EXPECT_THAT(complaint(replaced(nersc, "_1 = 2", "_1 = 4294967298")), HasSubstr("absurd"));
  EXPECT_THAT(complaint(replaced(nersc, "_1 = 2", "_1 = 99999999999999999999")),
              HasSubstr("DIMENSION_1"));

  const std::string ildg = small_file(FileFormat::ildg);
  EXPECT_THAT(complaint(replaced(ildg, "<lx>2", "<lx>4")), HasSubstr("need 1152"));
  EXPECT_THAT(complaint(std::string(ildg).replace(8, 8, 8, '\xff')), HasSubstr("absurd"));
  EXPECT_THAT(complaint(npy_file("<c8", "4294967296, 4294967296, 1, 1, 4, 3, 3", "")),
              HasSubstr("absurd"));
}

TEST(Header, WhatIsNotSupportedIsNamed) {
  const std::string nersc = small_file(FileFormat::nersc);
  EXPECT_THAT(complaint(replaced(nersc, "SU3", "SU2")), HasSubstr("4D_SU2_GAUGE"));
  EXPECT_THAT(complaint(replaced(nersc, "IEEE32BIG", "TIDSP32")), HasSubstr("TIDSP32"));
  EXPECT_THAT(complaint(replaced(nersc, "DIMENSION_3", "X")), HasSubstr("no DIMENSION_3"));
  EXPECT_THAT(complaint(replaced(nersc, "PLAQUETTE = 0", "PLAQUETTE = nan")),
              HasSubstr("PLAQUETTE"));

  EXPECT_THAT(complaint(replaced(small_file(FileFormat::ildg), "su3gauge", "su2gauge")),
              HasSubstr("su2gauge"));
  const std::string scidac = small_file(FileFormat::scidac);
  EXPECT_THAT(complaint(replaced(scidac, "<volfmt>0", "<volfmt>2")), HasSubstr("several files"));
  EXPECT_THAT(complaint(replaced(scidac, "ColorMatrix", "ColorVector")),
              HasSubstr("no gauge field"));
  EXPECT_THAT(complaint(replaced(scidac, "<suma>0", "<suma>g")), HasSubstr("suma"));

  const std::string npy = small_file(FileFormat::npy);
  EXPECT_THAT(complaint(replaced(npy, "False", "True ")), HasSubstr("Fortran order"));
  EXPECT_THAT(complaint(replaced(npy, "<c8", "<f8")), HasSubstr("\"<f8\""));
  EXPECT_THAT(complaint(replaced(npy, "4, 3, 3", "3, 3, 4")), HasSubstr("(1, 1, 1, 2, 3, 3, 4)"));
}

TEST(Header, NpyTakesLaterVersionsAndOtherSpelling) {
  const std::string dictionary =
      R"({"shape":(1,1,1,2,4,3,3,),"fortran_order":False,"descr":">c8"})";
  const Payload payload =
      parse("\x93NUMPY" + bytes_of(2, 2, little) + bytes_of(dictionary.size(), 4, little) +
            dictionary + std::string(576, '\0'));
  EXPECT_THAT(payload.extents, testing::ElementsAre(2, 1, 1, 1));
  EXPECT_EQ(payload.byte_order, big);
  EXPECT_EQ(payload.precision, FilePrecision::float32);
}

TEST(Header, ChecksumsDoNotMoveThePayload) {
  for (const FileFormat format : file_formats) {
    Payload payload = small_payload(format);
    const std::size_t offset = frame_for(payload, {}).before.size();
    payload.checksum = {0xffffffff, 0xabc};
    EXPECT_EQ(frame_for(payload, {}).before.size(), offset) << to_string(format);
  }
}

TEST(Header, ScidacChecksumsHaveNoLeadingZeros) {
  Payload payload = small_payload(FileFormat::ildg);
  payload.checksum = {0, 0xabc};
  EXPECT_THAT(frame_for(payload, {}).after, HasSubstr("<suma>0</suma><sumb>abc</sumb>"));
}

TEST(Header, EveryCutIsRefused) {
  for (const FileFormat format : file_formats) {
    const std::string whole = small_file(format);
    const bool is_lime = format == FileFormat::ildg || format == FileFormat::scidac;
    const std::size_t without_padding = is_lime ? whole.rfind('>') + 1 : whole.size();
    for (std::size_t size = 0; size < without_padding; ++size) {
      EXPECT_NE(complaint(whole.substr(0, size)), "") << to_string(format) << ' ' << size;
    }
  }
}

TEST(Header, DamageGivesAnErrorOrAPayloadInsideTheFile) {
  std::mt19937 random(1);
  for (const FileFormat format : file_formats) {
    const std::string whole = small_file(format);
    for (int trial = 0; trial < 2000; ++trial) {
      std::string bytes = whole;
      for (int i = 0; i <= trial % 4; ++i)
        bytes[random() % bytes.size()] = static_cast<char>(random());
      if (!complaint(bytes).empty()) continue;
      const Payload payload = parse(bytes);
      EXPECT_LE(payload.offset + payload.bytes(), std::ssize(bytes));
    }
  }
}

}  // namespace
}  // namespace quarkos::test::headers_tests
