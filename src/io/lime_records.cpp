#include "io/lime_records.hpp"

#include <algorithm>

#include "io/formats.hpp"
#include "io/header_text.hpp"

namespace quarkos::detail {
namespace {

constexpr std::string_view magic = "\x45\x67\x89\xab";
constexpr int header_bytes = 144;
constexpr int type_offset = 16;
constexpr std::size_t most_records = 1 << 16;

std::int64_t padded(std::int64_t bytes) { return (bytes + 7) / 8 * 8; }

bool only_blanks_follow(std::istream& file, std::int64_t offset) {
  const std::int64_t rest = size_of(file) - offset;
  return rest <= 0 ||
         (rest < header_bytes && trimmed(read_header_bytes(file, offset, rest)).empty());
}

}  // namespace

bool is_lime(std::string_view start) { return start.starts_with(magic); }

namespace lime {
namespace {

/// For a record between two fields' data.
bool belongs_to_earlier(const Record& record, const Field& earlier, const Field& later) {
  const bool in_earlier_message = record.message == earlier.data->message;
  if (in_earlier_message != (record.message == later.data->message)) return in_earlier_message;
  const std::array openers{scidac_file, user_file,   scidac_field,
                           user_field,  ildg_format, grid_format};
  if (std::ranges::count(openers, record.type) > 0 || !later.records.empty()) return false;
  // A field has one checksum and one name.
  const bool is_single = record.type == checksum || record.type == logical_name;
  return !is_single || earlier.find(record.type) == nullptr;
}

}  // namespace

std::vector<Record> scan_records(std::istream& file) {
  const std::int64_t size = size_of(file);
  std::vector<Record> records;
  int message = 0;
  for (std::int64_t offset = 0; !only_blanks_follow(file, offset);) {
    require(records.size() < most_records, "the file has over ", most_records,
            " LIME records, which is absurd; it is corrupt");
    const std::string header = read_header_bytes(file, offset, header_bytes);
    require(is_lime(header), "there is no LIME record at byte ", offset, "; the file is corrupt");
    const std::string type(trimmed(header.c_str() + type_offset));
    const std::uint64_t flags = decode_unsigned(header.substr(6, 2), std::endian::big);
    const std::uint64_t claimed = decode_unsigned(header.substr(8, 8), std::endian::big);
    require(claimed < std::uint64_t{1} << 62, "the LIME record ", excerpt(type), " claims ",
            claimed, " bytes, which is absurd; the file is corrupt");
    const auto bytes = static_cast<std::int64_t>(claimed);
    offset += header_bytes;
    require(bytes <= size - offset, "the file has ", size, " bytes, but its LIME record ",
            excerpt(type), " runs to ", offset + bytes,
            "; it is cut short or corrupt, so copy it again");

    if ((flags & first) != 0 || (!records.empty() && records.back().ends_message)) ++message;
    records.push_back({type, offset, bytes, message, (flags & last) != 0});
    offset += padded(bytes);
  }
  return records;
}

const Record* Field::find(std::string_view type) const {
  const auto found = std::ranges::find(records, type, &Record::type);
  return found == records.end() ? nullptr : *found;
}

std::vector<Field> group_into_fields(const std::vector<Record>& records) {
  std::vector<Field> fields;
  for (const Record& record : records) {
    if (record.is_data()) fields.push_back({&record});
  }
  if (fields.empty()) return fields;

  std::size_t next = 0;
  for (const Record& record : records) {
    if (record.is_data()) {
      ++next;
      continue;
    }
    const bool to_earlier =
        next == fields.size() ||
        (next > 0 && belongs_to_earlier(record, fields[next - 1], fields[next]));
    fields[to_earlier ? next - 1 : next].records.push_back(&record);
  }
  return fields;
}

std::string record_header(std::string_view type, std::int64_t bytes, Place place) {
  const auto number = [](std::uint64_t value, int size) {
    return encode_unsigned(value, size, std::endian::big);
  };
  std::string header = header_text(magic, number(1, 2), number(place, 2), number(bytes, 8), type);
  header.resize(header_bytes);
  return header;
}

std::string text_record(std::string_view type, std::string text, Place place) {
  const auto bytes = static_cast<std::int64_t>(text.size());
  text.resize(padded(bytes));
  return record_header(type, bytes, place) + text;
}

}  // namespace lime
}  // namespace quarkos::detail
