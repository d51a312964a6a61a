#pragma once

/// \file
/// LIME, which holds ILDG and SciDAC files: a sequence of records, each a 144-byte big-endian
/// header (magic number, version, flags, length, type) and data padded to a multiple of 8 bytes.

#include <cstdint>
#include <istream>
#include <string>
#include <string_view>
#include <vector>

namespace quarkos::detail::lime {

// The types of records.
inline constexpr std::string_view scidac_file = "scidac-private-file-xml";
inline constexpr std::string_view user_file = "scidac-file-xml";
inline constexpr std::string_view scidac_field = "scidac-private-record-xml";
inline constexpr std::string_view user_field = "scidac-record-xml";
inline constexpr std::string_view scidac_data = "scidac-binary-data";
inline constexpr std::string_view checksum = "scidac-checksum";
inline constexpr std::string_view site_list = "scidac-sitelist";
inline constexpr std::string_view ildg_format = "ildg-format";
inline constexpr std::string_view logical_name = "ildg-data-lfn";
inline constexpr std::string_view ildg_data = "ildg-binary-data";
inline constexpr std::string_view grid_format = "grid-format";

// Other codes need these stated. They are written in place of nothing, and read as nothing. A true
// date would make equal fields give different files.
inline constexpr std::string_view no_date = "Thu Jan  1 00:00:00 1970 UTC";
inline constexpr std::string_view no_logical_name = "lfn://unnamed";
inline constexpr const char* no_file_xml = "<title>Gauge configuration</title>";
inline constexpr const char* no_record_xml = "<info>Written by Quarkos</info>";

/// The root of a user record that holds, in <key> and <value>, the metadata that has no record.
inline constexpr const char* labels_tag = "quarkosLabels";

/// Flags that group records into messages.
enum Place { inside = 0, first = 0x8000, last = 0x4000 };

struct Record {
  std::string type;
  std::int64_t offset;
  std::int64_t bytes;
  /// The same for the records of one message, and 0 until a record has flags.
  int message;
  bool ends_message;

  bool is_data() const { return type == ildg_data || type == scidac_data; }
};

/// All of a file's. The last may lack its padding, and a few blanks may follow it.
std::vector<Record> scan_records(std::istream& file);

/// A record of data, and the records that belong to it.
struct Field {
  const Record* data;
  std::vector<const Record*> records = {};

  /// The first of this type, or null.
  const Record* find(std::string_view type) const;
};

/// Gives each record to the field in whose message it is. Many writers' flags do not settle that,
/// and then the usual order of records does.
std::vector<Field> group_into_fields(const std::vector<Record>& records);

std::string record_header(std::string_view type, std::int64_t bytes, Place place);
std::string text_record(std::string_view type, std::string text, Place place);

}  // namespace quarkos::detail::lime
