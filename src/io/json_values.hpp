#pragma once

/// \file
/// JSON read strictly: the library alone would round 1.5 to 1, and keep the last of two equal keys.

#include <set>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>

#include <nlohmann/json.hpp>

#include <quarkos/base/error.hpp>

namespace quarkos::detail {

using Json = nlohmann::ordered_json;

inline std::string text_of(const Json& json) {
  return json.dump(-1, ' ', /*ensure_ascii=*/false, Json::error_handler_t::replace);
}

/// One whose values are at most lists or objects of plain values.
inline Json parse_object(std::string_view text) {
  std::set<Json> keys;
  const auto check = [&](int depth, Json::parse_event_t event, const Json& parsed) {
    require(depth <= 2, "the JSON is nested too deeply");
    if (depth == 1 && event == Json::parse_event_t::key && !keys.insert(parsed).second)
      fail(text_of(parsed), " is given twice");
    return true;
  };
  try {
    Json object = Json::parse(text, check, /*allow_exceptions=*/true, /*ignore_comments=*/true);
    require(object.is_object(), "the text is not a JSON object");
    return object;
  } catch (const Json::exception& error) {
    fail("the text is not a JSON object (", error.what(), ')');
  }
}

template <class T>
T value_of(const Json& json) {
  const auto expect = [&](bool holds, const char* what) {
    if (!holds) fail(text_of(json), " is not ", what);
  };
  if constexpr (std::is_same_v<T, bool>) {
    expect(json.is_boolean(), "true or false");
  } else if constexpr (std::is_integral_v<T>) {
    expect(json.is_number_unsigned() && std::in_range<T>(json.get<std::uint64_t>()),
           "a whole number from 0, or is too large");
  } else if constexpr (std::is_floating_point_v<T>) {
    expect(json.is_number(), "a number");
  } else if constexpr (std::is_same_v<T, std::string>) {
    expect(json.is_string(), "a text");
  } else {
    expect(json.is_array(), "a list, as in [1, 2]");
    if constexpr (requires { std::tuple_size<T>::value; })
      expect(json.size() == std::tuple_size_v<T>, "a list of the right length");
    for (const Json& entry : json) value_of<typename T::value_type>(entry);
  }
  return json.get<T>();
}

}  // namespace quarkos::detail
