#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include <quarkos/runtime/context.hpp>

namespace quarkos::cli {

using Texts = std::vector<std::string>;
/// A list of pairs, as keys may repeat.
using KeysAndTexts = std::vector<std::pair<std::string, std::string>>;

/// A number that a table, too, gives with all its digits. So it does those of a list.
struct Exact {
  double value;
};

/// A JSON object whose keys stand in for the entry's. A table has its lists of numbers as columns.
struct Document {
  std::string json;
};

/// A command's results, in the order to print them.
using Report = std::vector<
    std::pair<std::string,
              std::variant<std::string, std::int64_t, double, std::array<int, 4>, Document, Exact,
                           std::vector<double>, Texts, KeysAndTexts, std::vector<KernelProfile>>>>;

/// One line that cannot steer a terminal: control characters are escaped, and bytes that are not
/// UTF-8 become U+FFFD.
std::string printable(const std::string& text);

/// One line of ASCII.
std::string as_json(const Report& report);

/// A line for each key, and for each item of a list.
std::string as_table(const Report& report);

}  // namespace quarkos::cli
