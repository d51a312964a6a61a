// Finds the first gauge field of an ILDG or SciDAC file. Writers differ in which records they
// write, so each fact comes from whichever record states it.

#include <algorithm>
#include <exception>
#include <initializer_list>
#include <sstream>

#include "io/formats.hpp"
#include "io/labels.hpp"
#include "io/lime_records.hpp"
#include "io/xml_text.hpp"

namespace quarkos::detail {
namespace {

using Words = std::vector<std::string>;

constexpr std::int64_t longest_text = 1 << 20;

/// Empty if there is no record, or if it is too long to be kept.
std::string text_of(std::istream& file, const lime::Record* record) {
  if (record == nullptr || record->bytes > longest_text) return "";
  std::string text = read_header_bytes(file, record->offset, record->bytes);
  return text.erase(text.find_last_not_of('\0') + 1);  // writers in C include the terminator
}

std::string first_stated(std::initializer_list<std::string> texts) {
  constexpr std::size_t longest_fact = 128;
  for (const std::string& text : texts) {
    if (!text.empty()) return text.substr(0, longest_fact);
  }
  return "";
}

std::string joined(const Words& words) {
  std::string text;
  for (const std::string& word : words) text += word + ' ';
  return std::string(trimmed(text));
}

/// What a field's records state of its data, each empty if none does.
struct Facts {
  Facts(std::istream& file, const lime::Field& field) {
    const std::string ildg = text_of(file, field.find(lime::ildg_format));
    const std::string scidac = text_of(file, field.find(lime::scidac_field));
    const std::string grid = text_of(file, field.find(lime::grid_format));
    const std::size_t dimension = std::min(grid.find("<dimension>"), grid.size());
    extents =
        first_stated({joined({text_in(ildg, "lx"), text_in(ildg, "ly"), text_in(ildg, "lz"),
                              text_in(ildg, "lt")}),
                      text_in(text_of(file, field.find(lime::scidac_file)), "dims"),
                      joined(texts_in(grid.substr(dimension, grid.find("</dimension>") - dimension),
                                      "elem", 8))});
    precision = first_stated({text_in(ildg, "precision"), text_in(scidac, "precision"),
                              text_in(grid, "floating_point")});
    ildg_kind = first_stated({text_in(ildg, "field")});
    type = first_stated({ildg_kind, text_in(scidac, "datatype")});
    rows = text_in(ildg, "rows") == "2" ? 2 : 3;
    const auto size = integer_in(text_in(scidac, "typesize"));
    const auto count = integer_in(text_in(scidac, "datacount"));
    if (size > 0 && count > 0)
      site_bytes = static_cast<double>(*size) * static_cast<double>(*count);
  }

  /// 0 for a precision that is not stated or not known.
  int real_bytes() const {
    const std::string name = upper_case(precision);
    if (name == "32" || name == "F" || name.starts_with("IEEE32")) return 4;
    return name == "64" || name == "D" || name.starts_with("IEEE64") ? 8 : 0;
  }

  /// Three spinors or twelve colour vectors have the size of four links, so only the name tells.
  bool names_other_type() const {
    if (!ildg_kind.empty()) return ildg_kind != "su3gauge";
    return type.ends_with("Fermion") || type.find("ColorVector") != std::string::npos ||
           type.find("ColourVector") != std::string::npos;
  }

  /// Whether data that do not fit as links are damaged ones, rather than some other field.
  bool promises_links() const {
    if (names_other_type()) return false;
    if (!site_bytes) return !ildg_kind.empty();
    const double bytes_of_a_real = *site_bytes / (24 * rows);
    return real_bytes() == 0 ? bytes_of_a_real == 4 || bytes_of_a_real == 8
                             : bytes_of_a_real == real_bytes();
  }

  std::string extents;
  std::string precision;
  std::string ildg_kind;
  std::string type;
  int rows;
  std::optional<double> site_bytes;
};

Extents parse_extents(const std::string& text) {
  std::istringstream words(text);
  Extents extents{};
  std::size_t axes = 0;
  for (std::string word; words >> word; ++axes) {
    if (axes < 4) extents[axes] = parse_integer("extent", word);
  }
  require(axes == 4, "the extents are ", excerpt(text), "; only four dimensions are read");
  return extents;
}

/// Throws if the field is not one of links.
Payload links_in(std::istream& file, const lime::Field& field, const Facts& facts,
                 const std::optional<Extents>& given) {
  require(!facts.names_other_type(), "the field's type is ", excerpt(facts.type),
          "; the file holds no gauge field");
  if (facts.extents.empty() && !given) {
    throw MissingExtents("the file does not state its lattice's extents; give them");
  }
  require(facts.precision.empty() || facts.real_bytes() != 0, "the precision is ",
          excerpt(facts.precision), "; only single and double are read");
  const lime::Record& data = *field.data;
  // Grid gives ILDG's name to the data of its SciDAC files too.
  const bool is_ildg = data.type == lime::ildg_data && (field.find(lime::ildg_format) != nullptr ||
                                                        field.find(lime::scidac_field) == nullptr);
  Payload payload{.format = is_ildg ? FileFormat::ildg : FileFormat::scidac,
                  .extents = facts.extents.empty() ? *given : parse_extents(facts.extents),
                  .rows = facts.rows,
                  .byte_order = upper_case(facts.precision).ends_with("LITTLE")
                                    ? std::endian::little
                                    : std::endian::big,
                  .offset = data.offset};
  check_claims(payload);
  if (facts.precision.empty() ? data.bytes > payload.bytes() : facts.real_bytes() == 8) {
    payload.precision = FilePrecision::float64;
  }
  const char* remedy =
      facts.extents.empty() ? "check the extents" : "the file is corrupt or holds no gauge field";
  require(data.bytes == payload.bytes(), "the record ", data.type, " has ", data.bytes,
          " bytes, but links on extents ", extents_text(payload), " need ", payload.bytes(), "; ",
          remedy);
  // Twice the volume in single precision has the size of the true one in double.
  require(!facts.precision.empty() || starts_with_unit_rows(file, payload),
          "the file states no precision, and its links are not unitary in the one that extents ",
          extents_text(payload), " imply; ", remedy);
  return payload;
}

void require_single_file(std::istream& file, const std::vector<lime::Record>& records) {
  for (const lime::Record& record : records) {
    // Only a volume's first part has the XML, but each has a list of its sites.
    const std::string volume_format =
        record.type == lime::scidac_file ? text_in(text_of(file, &record), "volfmt") : "";
    require(record.type != lime::site_list && (volume_format.empty() || volume_format == "0"),
            "this is one part of a QIO partfile or multifile volume, which has several files; "
            "join them into a single file with QIO");
  }
}

void set_checksum(Payload& payload, std::istream& file, const lime::Field& field,
                  const lime::Record& last_record) {
  if (const lime::Record* record = field.find(lime::checksum)) {
    const std::string xml = text_of(file, record);
    payload.checksum_kind = ChecksumKind::scidac;
    payload.checksum = {parse_hex("suma", text_in(xml, "suma")),
                        parse_hex("sumb", text_in(xml, "sumb"))};
    return;
  }
  // SciDAC's writers always add one. Plain ILDG files need not, and many have no flags.
  const bool has_flags = last_record.message > 0;
  const bool is_unfinished =
      !last_record.ends_message &&
      (has_flags ? last_record.message == field.data->message : &last_record == field.data);
  require(!is_unfinished || field.find(lime::scidac_field) == nullptr,
          "the file ends before its checksum record; it is cut short, so copy it again");
}

/// Takes a user record's text, unless it holds labels or says nothing.
void take_user_xml(GaugeMetadata& metadata, std::string& member, const std::string& xml,
                   const char* nothing) {
  if (!xml.starts_with(xml_document(header_text("<", lime::labels_tag, ">")))) {
    if (xml != xml_document(nothing)) member = xml;
    return;
  }
  constexpr std::size_t most_labels = 1024;
  const Words keys = texts_in(xml, "key", most_labels);
  const Words values = texts_in(xml, "value", most_labels);
  Labels labels;
  for (std::size_t i = 0; i < std::min(keys.size(), values.size()); ++i) {
    labels.emplace_back(keys[i], values[i]);
  }
  take_labels(metadata, labels);
}

GaugeMetadata metadata_of(std::istream& file, const lime::Field& field,
                          const lime::Record* file_xml) {
  const std::string grid = text_of(file, field.find(lime::grid_format));
  GaugeMetadata metadata{
      .logical_name = text_in(grid, "ildg_lfn"),
      .sequence_number = integer_in(text_in(grid, "sequence_number")).value_or(0),
      .ensemble_id = text_in(grid, "ensemble_id"),
      .ensemble_label = text_in(grid, "ensemble_label")};
  take_user_xml(metadata, metadata.file_xml, text_of(file, file_xml), lime::no_file_xml);
  take_user_xml(metadata, metadata.record_xml, text_of(file, field.find(lime::user_field)),
                lime::no_record_xml);
  const std::string name(trimmed(text_of(file, field.find(lime::logical_name))));
  if (!name.empty() && name != lime::no_logical_name) metadata.logical_name = name;
  const std::string date = text_in(text_of(file, field.find(lime::scidac_field)), "date");
  if (date != lime::no_date) metadata.date = date;
  return metadata;
}

/// Notes the field's records that a write does not make anew from the links and the metadata.
void note_other_records(Header& header, const lime::Field& field, const lime::Record* file_xml) {
  for (const lime::Record* record : field.records) {
    const std::string& type = record->type;
    const bool is_derived = type == lime::scidac_file || type == lime::scidac_field ||
                            type == lime::ildg_format || type == lime::checksum;
    const bool is_metadata =
        record == file_xml ||
        ((type == lime::user_field || type == lime::logical_name) && record == field.find(type));
    if (!is_derived && !(is_metadata && record->bytes <= longest_text)) {
      header.note_other("the record " + excerpt(type));
    }
  }
}

/// Each field's facts. All lie on one lattice, whichever of them states it.
std::vector<Facts> facts_of(std::istream& file, const std::vector<lime::Field>& fields) {
  std::vector<Facts> all;
  std::string extents;
  for (const lime::Field& field : fields) {
    all.emplace_back(file, field);
    if (extents.empty()) extents = all.back().extents;
  }
  for (Facts& facts : all) {
    if (facts.extents.empty()) facts.extents = extents;
  }
  return all;
}

}  // namespace

Header parse_lime(std::istream& file, const std::optional<Extents>& extents) {
  const std::vector<lime::Record> records = lime::scan_records(file);
  require_single_file(file, records);
  const std::vector<lime::Field> fields = lime::group_into_fields(records);
  require(!fields.empty(), "this LIME file has no record ", lime::ildg_data, " or ",
          lime::scidac_data, "; it is cut short or holds no gauge field");
  const std::vector<Facts> facts = facts_of(file, fields);

  Header header{.payload = {}, .gauge_fields = 0};
  const lime::Field* chosen = nullptr;
  std::exception_ptr refusal_of_largest;
  std::int64_t largest = -1;
  for (std::size_t i = 0; i < fields.size(); ++i) {
    try {
      const Payload payload = links_in(file, fields[i], facts[i], extents);
      if (header.gauge_fields++ > 0) continue;
      header.payload = payload;
      chosen = &fields[i];
    } catch (const Error&) {
      // A later field must not be read in place of a damaged one.
      if (chosen == nullptr && facts[i].promises_links()) throw;
      header.note_other(facts[i].type.empty() ? "another field"
                                              : "a field of type " + excerpt(facts[i].type));
      if (fields[i].data->bytes > largest) refusal_of_largest = std::current_exception();
      largest = std::max(largest, fields[i].data->bytes);
    }
  }
  if (chosen == nullptr) std::rethrow_exception(refusal_of_largest);

  set_checksum(header.payload, file, *chosen, records.back());
  const lime::Record* file_xml = fields[0].find(lime::user_file);
  if (file_xml == nullptr) file_xml = chosen->find(lime::user_file);
  header.metadata = metadata_of(file, *chosen, file_xml);
  note_other_records(header, *chosen, file_xml);
  return header;
}

}  // namespace quarkos::detail
