// ILDG and SciDAC: a sequence of LIME records, each a 144-byte big-endian header (magic number,
// version, flags, length, type) and data padded to a multiple of 8 bytes.

#include <algorithm>
#include <map>
#include <sstream>

#include <quarkos/core/error.hpp>

#include "io/formats.hpp"
#include "io/header_text.hpp"

namespace quarkos::detail {
namespace {

constexpr std::string_view magic = "\x45\x67\x89\xab";
constexpr int record_header_bytes = 144;
constexpr int type_offset = 16;
constexpr std::int64_t longest_xml = 1 << 20;

constexpr const char* file_record = "scidac-private-file-xml";
constexpr const char* field_record = "scidac-private-record-xml";
constexpr const char* checksum_record = "scidac-checksum";
constexpr const char* ildg_record = "ildg-format";
constexpr const char* ildg_data = "ildg-binary-data";
constexpr const char* scidac_data = "scidac-binary-data";

std::int64_t padded(std::int64_t bytes) { return (bytes + 7) / 8 * 8; }

/// LIME groups records into messages.
enum Place { inside = 0, first = 0x8000, last = 0x4000 };

struct Record {
  std::string type;
  std::int64_t offset;
  std::int64_t bytes;
  bool ends_message;
};

Record read_record(std::istream& file, std::int64_t offset) {
  const std::string header = read_header_bytes(file, offset, record_header_bytes);
  require(is_lime(header), "there is no LIME record at byte ", offset, "; the file is corrupt");
  const std::string type(trimmed(header.c_str() + type_offset));
  const std::uint64_t bytes = decode_unsigned(header.substr(8, 8), std::endian::big);
  require(bytes < std::uint64_t{1} << 62, "the LIME record ", excerpt(type), " claims ", bytes,
          " bytes, which is absurd; the file is corrupt");
  Record record{type, offset + record_header_bytes, static_cast<std::int64_t>(bytes),
                (decode_unsigned(header.substr(6, 2), std::endian::big) & last) != 0};
  const std::int64_t end = record.offset + padded(record.bytes);
  require(end <= size_of(file), "the file has ", size_of(file), " bytes, but its LIME record ",
          excerpt(type), " runs to ", end, "; it is cut short or corrupt, so copy it again");
  return record;
}

/// A file's first field, with the XML records that describe it.
struct FirstField {
  std::optional<Record> data;
  std::map<std::string, std::string> xml;

  /// The text of an element. A search, not an XML parser: files in use have malformed XML.
  std::optional<std::string> find(const char* record, const std::string& tag) const {
    if (!xml.contains(record)) return std::nullopt;
    const std::string& text = xml.at(record);
    const std::size_t open = text.find('<' + tag + '>');
    if (open == std::string::npos) return std::nullopt;
    const std::size_t start = open + tag.size() + 2;
    return std::string(trimmed(text.substr(start, text.find('<', start) - start)));
  }

  std::string at(const char* record, const std::string& tag) const {
    const auto text = find(record, tag);
    require(text.has_value(), "there is no <", tag, "> in a record ", record,
            "; the file is corrupt or holds no gauge field");
    return *text;
  }
};

FirstField read_records(std::istream& file) {
  FirstField field;
  bool in_later_field = false;
  for (std::int64_t offset = 0; offset < size_of(file);) {
    const Record record = read_record(file, offset);
    offset = record.offset + padded(record.bytes);
    const std::string& type = record.type;
    if (type == ildg_data || type == scidac_data) {
      in_later_field = field.data.has_value();
      if (!in_later_field) field.data = record;
    } else if (field.data ? type == checksum_record && !in_later_field
                          : type == file_record || type == field_record || type == ildg_record) {
      require(record.bytes <= longest_xml, "the record ", type, " has ", record.bytes,
              " bytes, which is absurd; the file is corrupt");
      field.xml[type] = read_header_bytes(file, record.offset, record.bytes);
    }
  }
  require(field.data.has_value(), "this LIME file has no record ", ildg_data, " or ", scidac_data,
          "; it is cut short or holds no gauge field");
  // SciDAC's writers always put more after the data. Plain ILDG files need not, and many have no
  // flags.
  const bool ends_after_data = field.data->offset + padded(field.data->bytes) == size_of(file);
  require(!ends_after_data || field.data->ends_message || !field.xml.contains(field_record),
          "the file ends before its checksum record; it is cut short, so copy it again");
  return field;
}

void describe_from_ildg(Payload& payload, const FirstField& field) {
  const std::string kind = field.find(ildg_record, "field").value_or("su3gauge");
  require(kind == "su3gauge", "the ILDG field is ", excerpt(kind), "; only su3gauge is read");
  const std::array tags{"lx", "ly", "lz", "lt"};
  for (int axis = 0; axis < 4; ++axis) {
    payload.extents[axis] = parse_integer(tags[axis], field.at(ildg_record, tags[axis]));
  }
  const std::string bits = field.at(ildg_record, "precision");
  require(bits == "32" || bits == "64", "the ILDG precision is ", excerpt(bits),
          "; only 32 and 64 are read");
  payload.precision = bits == "32" ? FilePrecision::float32 : FilePrecision::float64;
  if (field.find(ildg_record, "rows") == "2") payload.rows = 2;
}

void describe_from_scidac(Payload& payload, const FirstField& field) {
  require(field.find(file_record, "volfmt").value_or("0") == "0",
          "this is one part of a SciDAC volume of several files; join them into a single file");
  const std::string dims = field.at(file_record, "dims");
  std::istringstream words(dims);
  std::string word;
  std::size_t axes = 0;
  for (; words >> word; ++axes) {
    if (axes < 4) payload.extents[axes] = parse_integer("dims", word);
  }
  require(axes == 4, "the SciDAC dims are ", excerpt(dims), "; only four dimensions are read");
  const std::string letter = field.at(field_record, "precision");
  require(letter == "F" || letter == "D", "the SciDAC precision is ", excerpt(letter),
          "; only F and D are read");
  payload.precision = letter == "F" ? FilePrecision::float32 : FilePrecision::float64;
  // Three spinors or twelve colour vectors have the size of four links.
  const std::string type = field.find(field_record, "datatype").value_or("");
  require(!type.ends_with("Fermion") && !type.ends_with("ColorVector"), "the SciDAC datatype is ",
          excerpt(type), "; the file holds no gauge field");
}

std::string record_header(const char* type, std::int64_t bytes, Place place) {
  const auto number = [](std::uint64_t value, int size) {
    return encode_unsigned(value, size, std::endian::big);
  };
  std::string header = header_text(magic, number(1, 2), number(place, 2), number(bytes, 8), type);
  header.resize(record_header_bytes);
  return header;
}

std::string text_record(const char* type, std::string text, Place place) {
  const auto bytes = static_cast<std::int64_t>(text.size());
  text.resize(padded(bytes));
  return record_header(type, bytes, place) + text;
}

template <class... Parts>
std::string element(const char* tag, const Parts&... parts) {
  return header_text("<", tag, ">", parts..., "</", tag, ">");
}

std::string xml_record(const char* type, const std::string& root, Place place) {
  return text_record(type, R"(<?xml version="1.0" encoding="UTF-8"?>)" + root, place);
}

/// SIMULATeQCD compares checksums as text, without leading zeros.
std::string shortest_hex(std::uint32_t word) {
  const std::string digits = hex(word);
  return digits.substr(std::min(digits.find_first_not_of('0'), digits.size() - 1));
}

}  // namespace

bool is_lime(std::string_view start) { return start.starts_with(magic); }

Payload parse_lime(std::istream& file) {
  const FirstField field = read_records(file);
  Payload payload{.format = field.data->type == ildg_data ? FileFormat::ildg : FileFormat::scidac,
                  .offset = field.data->offset};
  if (field.xml.contains(ildg_record) ||
      (payload.format == FileFormat::ildg && !field.xml.contains(file_record))) {
    describe_from_ildg(payload, field);
  } else {
    describe_from_scidac(payload, field);
  }
  check_claims(payload);
  require(field.data->bytes == payload.bytes(), "the record ", field.data->type, " has ",
          field.data->bytes, " bytes, but links on extents ", extents_text(payload), " need ",
          payload.bytes(), "; the file is corrupt or holds no gauge field");

  if (field.xml.contains(checksum_record)) {
    payload.checksum_kind = ChecksumKind::scidac;
    payload.checksum = {parse_hex("suma", field.at(checksum_record, "suma")),
                        parse_hex("sumb", field.at(checksum_record, "sumb"))};
  }
  return payload;
}

Frame lime_frame(const Payload& payload, const std::string& logical_name) {
  const auto [x, y, z, t] = payload.extents;
  const char* letter = payload.precision == FilePrecision::float32 ? "F" : "D";
  const bool ildg = payload.format == FileFormat::ildg;

  std::string before =
      xml_record(file_record,
                 element("scidacFile", element("version", "1.1"), element("spacetime", 4),
                         element("dims", x, " ", y, " ", z, " ", t, " "), element("volfmt", 0)),
                 first);
  before += xml_record("scidac-file-xml", element("title", "Gauge configuration"), last);
  // Readers need a date. A true one would make equal fields give different files.
  before +=
      xml_record(field_record,
                 element("scidacRecord", element("version", "1.1"),
                         element("date", "Thu Jan  1 00:00:00 1970 UTC"), element("recordtype", 0),
                         element("datatype", "QDP_", letter, "3_ColorMatrix"),
                         element("precision", letter), element("colors", 3), element("spins", 1),
                         element("typesize", payload.site_bytes() / 4), element("datacount", 4)),
                 first);
  before += xml_record("scidac-record-xml", element("info", "Written by Quarkos"), inside);
  if (ildg) {
    before += xml_record(
        ildg_record,
        header_text(R"(<ildgFormat xmlns="http://www.lqcd.org/ildg">)", element("version", "1.0"),
                    element("field", "su3gauge"), element("precision", 8 * payload.real_bytes()),
                    element("lx", x), element("ly", y), element("lz", z), element("lt", t),
                    "</ildgFormat>"),
        inside);
    before += text_record("ildg-data-lfn", logical_name, inside);
  }
  before += record_header(ildg ? ildg_data : scidac_data, payload.bytes(), inside);

  // A site's bytes are a multiple of 8, so the payload needs no padding.
  return {before, xml_record(checksum_record,
                             element("scidacChecksum", element("version", "1.0"),
                                     element("suma", shortest_hex(payload.checksum[0])),
                                     element("sumb", shortest_hex(payload.checksum[1]))),
                             last)};
}

}  // namespace quarkos::detail
