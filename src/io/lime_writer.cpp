// ILDG and SciDAC files, with the records that QIO writes and in its order.

#include "io/formats.hpp"
#include "io/labels.hpp"
#include "io/lime_records.hpp"
#include "io/xml_text.hpp"

namespace quarkos::detail {
namespace {

using namespace lime;

std::string xml_record(std::string_view type, const std::string& root, lime::Place place) {
  return text_record(type, xml_document(root), place);
}

/// Fills in all that must be stated. Metadata without a record of its own takes a free user record.
GaugeMetadata as_written(GaugeMetadata metadata, bool ildg) {
  GaugeMetadata homeless = metadata;
  homeless.date.clear();
  if (ildg) homeless.logical_name.clear();
  std::string labels;
  for (const auto& [key, value] : labels_of(homeless)) {
    labels += element("key", xml_escaped(key)) + element("value", xml_escaped(value));
  }
  std::string& user_xml = metadata.record_xml.empty() ? metadata.record_xml : metadata.file_xml;
  if (!labels.empty() && user_xml.empty()) user_xml = xml_document(element(labels_tag, labels));

  if (metadata.file_xml.empty()) metadata.file_xml = xml_document(no_file_xml);
  if (metadata.record_xml.empty()) metadata.record_xml = xml_document(no_record_xml);
  if (metadata.logical_name.empty()) metadata.logical_name = no_logical_name;
  if (metadata.date.empty()) metadata.date = no_date;
  return metadata;
}

}  // namespace

Frame lime_frame(const Payload& payload, const GaugeMetadata& metadata) {
  constexpr std::size_t longest_date = 64;  // QIO reads it into a buffer of fixed size
  const auto [x, y, z, t] = payload.extents;
  const char* letter = payload.precision == FilePrecision::float32 ? "F" : "D";
  const bool ildg = payload.format == FileFormat::ildg;
  const GaugeMetadata stated = as_written(metadata, ildg);

  std::string before =
      xml_record(scidac_file,
                 element("scidacFile", element("version", "1.1"), element("spacetime", 4),
                         element("dims", x, " ", y, " ", z, " ", t, " "), element("volfmt", 0)),
                 first);
  before += text_record(user_file, stated.file_xml, last);
  before += xml_record(
      scidac_field,
      element("scidacRecord", element("version", "1.1"),
              element("date", xml_escaped(stated.date.substr(0, longest_date))),
              element("recordtype", 0), element("datatype", "QDP_", letter, "3_ColorMatrix"),
              element("precision", letter), element("colors", 3), element("spins", 1),
              element("typesize", payload.site_bytes() / 4), element("datacount", 4)),
      first);
  before += text_record(user_field, stated.record_xml, inside);
  if (ildg) {
    before += xml_record(
        ildg_format,
        header_text(R"(<ildgFormat xmlns="http://www.lqcd.org/ildg">)", element("version", "1.0"),
                    element("field", "su3gauge"), element("precision", 8 * payload.real_bytes()),
                    element("lx", x), element("ly", y), element("lz", z), element("lt", t),
                    "</ildgFormat>"),
        inside);
    before += text_record(logical_name, stated.logical_name, inside);
  }
  before += record_header(ildg ? ildg_data : scidac_data, payload.bytes(), inside);

  // A site's bytes are a multiple of 8, so the payload needs no padding. SIMULATeQCD compares
  // checksums as text, without leading zeros.
  return {before, xml_record(checksum,
                             element("scidacChecksum", element("version", "1.0"),
                                     element("suma", std::hex, payload.checksum[0]),
                                     element("sumb", std::hex, payload.checksum[1])),
                             last)};
}

}  // namespace quarkos::detail
