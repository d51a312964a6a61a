#pragma once

#include <string_view>
#include <vector>

#include "io/lime_records.hpp"

namespace quarkos::detail::lime {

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

}  // namespace quarkos::detail::lime
