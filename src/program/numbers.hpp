#pragma once

/// \file
/// Lists of numbers, as people type them on a command line.

#include <algorithm>
#include <charconv>
#include <cmath>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace quarkos::program {

/// The items between any of `separators`, without the spaces around them.
inline std::vector<std::string> split(const std::string& text, const char* separators) {
  std::vector<std::string> items;
  for (std::size_t start = 0; start <= text.size();) {
    const std::size_t end = std::min(text.find_first_of(separators, start), text.size());
    std::string& item = items.emplace_back(text.substr(start, end - start));
    item.erase(0, item.find_first_not_of(' '));
    item.erase(item.find_last_not_of(' ') + 1);
    start = end + 1;
  }
  return items;
}

/// Finite numbers between any of `separators`, or none if one is malformed or so small that it
/// would lose digits.
template <class Number>
std::vector<Number> split_numbers(const std::string& text, const char* separators) {
  std::vector<Number> numbers;
  for (std::string& item : split(text, separators)) {
    if (item.starts_with('+') && !item.starts_with("+-")) item.erase(0, 1);
    Number number{};
    const auto [stop, error] = std::from_chars(item.data(), item.data() + item.size(), number);
    const bool is_held = number == 0 || std::isnormal(static_cast<double>(number));
    if (error != std::errc{} || stop != item.data() + item.size() || !is_held) return {};
    numbers.push_back(number);
  }
  return numbers;
}

/// As in "0.5,-1/4", or none if one is malformed.
inline std::vector<double> split_fractions(const std::string& text) {
  std::vector<double> numbers;
  for (const std::string& item : split(text, ",")) {
    auto parts = split_numbers<double>(item, "/");
    if (parts.size() == 1) parts.push_back(1);
    if (parts.size() != 2 || !std::isfinite(parts[0] / parts[1])) return {};
    numbers.push_back(parts[0] / parts[1]);
  }
  return numbers;
}

/// What else is known of a list, to tell 1 and 5 from one and a half in "1,5".
enum class WholeNumbers {
  counted,  ///< its length is checked against something else
  usual,
  unusual,
};

/// The first part of a list that may be one number with a decimal comma, such as "-0,025".
inline std::optional<std::string> find_decimal_comma(const std::string& list, WholeNumbers whole) {
  constexpr const char* digits = "0123456789";
  const bool uses_points = list.find('.') != std::string::npos;
  const bool has_other_separator =
      list.find(';') != std::string::npos || list.find(", ") != std::string::npos;
  for (const std::string& word : split(list, "; ")) {
    const std::vector<std::string> items = split(word, ",");
    for (std::size_t i = 1; i < items.size(); ++i) {
      const std::string& left = items[i - 1];
      const std::string& right = items[i];
      const std::string units = left.substr(std::min(left.find_first_not_of("+-"), left.size()));
      const std::string fraction = right.substr(0, right.find_first_of("eE"));
      if (units.empty() || fraction.empty() ||
          (units + fraction).find_first_not_of(digits) != std::string::npos)
        continue;

      const bool is_no_way_to_write_two =
          left == "-0" || (fraction.size() > 1 && fraction.starts_with('0'));
      // Among masses or residues, "0,5" is likelier a half even beside numbers with points.
      const bool is_below_one = units == "0" && fraction != "0" && whole != WholeNumbers::counted;
      const bool is_likely = whole == WholeNumbers::unusual ||
                             (units == "0" && fraction.size() > 1) ||
                             (fraction != "0" && has_other_separator);
      if (is_no_way_to_write_two || is_below_one || (is_likely && !uses_points)) {
        return (left + ',').append(right);
      }
    }
  }
  return std::nullopt;
}

/// As in "4,4,4,8", "4 4 4 8", "4 x 4 x 4 x 8" and "4^3×8", or none if one is malformed.
inline std::vector<int> split_extents(std::string text) {
  constexpr std::string_view times = "×";
  for (std::size_t at = 0; (at = text.find(times)) != std::string::npos;) {
    text.replace(at, times.size(), "x");
  }
  const bool only_spaces = text.find_first_of(",xX") == std::string::npos;
  std::vector<int> extents;
  for (const std::string& factor : split(text, only_spaces ? " " : ",xX")) {
    if (only_spaces && factor.empty()) continue;
    auto base_and_power = split_numbers<int>(factor, "^");
    if (base_and_power.size() == 1) base_and_power.push_back(1);
    if (base_and_power.size() != 2 || base_and_power[1] < 1 || base_and_power[1] > 4) return {};
    extents.insert(extents.end(), base_and_power[1], base_and_power[0]);
  }
  return extents;
}

}  // namespace quarkos::program
