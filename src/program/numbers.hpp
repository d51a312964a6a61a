#pragma once

/// \file
/// Lists of numbers, as people type them on a command line.

#include <algorithm>
#include <charconv>
#include <cmath>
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

/// Finite numbers between any of `separators`, or none if one is malformed.
template <class Number>
std::vector<Number> split_numbers(const std::string& text, const char* separators) {
  std::vector<Number> numbers;
  for (std::string& item : split(text, separators)) {
    if (item.starts_with('+')) item.erase(0, 1);
    Number number{};
    const auto [stop, error] = std::from_chars(item.data(), item.data() + item.size(), number);
    if (error != std::errc{} || *stop != '\0' || !std::isfinite(static_cast<double>(number)))
      return {};
    numbers.push_back(number);
  }
  return numbers;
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
