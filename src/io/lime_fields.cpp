#include "io/lime_fields.hpp"

#include <algorithm>

namespace quarkos::detail::lime {
namespace {

bool opens_a_field(const Record& record) {
  const std::string& type = record.type;
  return type == scidac_file || type == user_file || type == scidac_field || type == user_field ||
         type == ildg_format || type == grid_format;
}

/// For a record between two fields' data.
bool belongs_to_earlier(const Record& record, const Field& earlier, const Field& later) {
  const bool in_earlier_message = record.message == earlier.data->message;
  if (in_earlier_message != (record.message == later.data->message)) return in_earlier_message;
  if (opens_a_field(record) || !later.records.empty()) return false;
  // A field has one checksum and one name.
  const bool is_single = record.type == checksum || record.type == logical_name;
  return !is_single || earlier.find(record.type) == nullptr;
}

}  // namespace

const Record* Field::find(std::string_view type) const {
  const auto found = std::find_if(records.begin(), records.end(),
                                  [&](const Record* record) { return record->type == type; });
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

}  // namespace quarkos::detail::lime
