#pragma once

/// \file
/// The kinds of value that options take, and what each says of a word that it turns down.

#include <algorithm>
#include <functional>
#include <string>
#include <utility>
#include <vector>

#include <CLI/CLI.hpp>

#include "command_line.hpp"
#include "program/numbers.hpp"

namespace quarkos::cli {

/// An option whose one word `store` takes, or turns down as not being `expected`.
inline CLI::Option* add(CLI::App& app, const std::string& name, const std::string& type,
                        const std::string& expected, const std::string& help,
                        const std::function<bool(const std::string&)>& store) {
  const auto take = [=](const std::string& text) {
    if (!store(text)) throw CLI::ValidationError(name, '"' + text + "\" is not " + expected);
  };
  return app.add_option_function<std::string>(name, take, help)->type_name(type);
}

template <class Target>
CLI::Option* add_four(CLI::App& app, const std::string& name, Target& target,
                      const std::string& help) {
  return add(app, name, "X,Y,Z,T", "four whole numbers, as in 4,4,4,8, 4x4x4x8 or 4^3x8", help,
             [&target](const std::string& text) {
               const auto numbers = program::split_extents(text);
               if (numbers.size() != 4) return false;
               target = Four{numbers[0], numbers[1], numbers[2], numbers[3]};
               return true;
             });
}

inline std::string with_point(std::string number) {
  std::ranges::replace(number, ',', '.');
  return number;
}

/// The values that an option takes, and their description.
struct Range {
  std::string expected = "a finite number";
  bool (*holds)(double) = [](double) { return true; };
};

template <class Target>
CLI::Option* add_real(CLI::App& app, const std::string& name, Target& target,
                      const std::string& help, const Range& range = {}) {
  return add(app, name, "NUMBER", range.expected, help, [=, &target](const std::string& text) {
    const auto numbers = program::split_numbers<double>(with_point(text), "");
    if (numbers.empty()) return false;
    if (text != with_point(text)) {
      throw CLI::ValidationError(name, '"' + text + "\" has a decimal comma, or is a list; write " +
                                           "one number with a point, as in " + with_point(text));
    }
    target = numbers[0];
    return range.holds(numbers[0]);
  });
}

template <class Target>
CLI::Option* add_whole(CLI::App& app, const std::string& name, Target& target,
                       const std::string& help) {
  using Whole = typename decltype(std::optional(target))::value_type;
  return add(app, name, "NUMBER", "a whole number from 0, in digits alone", help,
             [&target](const std::string& text) {
               const auto numbers = program::split_numbers<Whole>(text, "");
               if (!numbers.empty()) target = numbers[0];
               return !numbers.empty() && !std::cmp_less(numbers[0], 0);
             });
}

/// One of `choices`, by its to_string().
template <class Target, class Choices>
CLI::Option* add_choice(CLI::App& app, const std::string& name, Target& target,
                        const Choices& choices, const std::string& help) {
  std::string type;
  std::string expected;
  for (const auto& choice : choices) {
    type += (type.empty() ? "" : "|") + std::string(to_string(choice));
    expected += expected.empty() ? "" : &choice == &choices.back() ? " or " : ", ";
    expected += to_string(choice);
  }
  return add(app, name, type, expected, help, [choices, &target](const std::string& text) {
    return std::ranges::any_of(choices, [&](const auto choice) {
      if (to_string(choice) == text) target = choice;
      return to_string(choice) == text;
    });
  });
}

inline void refuse_decimal_comma(const std::string& name, const std::string& list,
                                 program::WholeNumbers whole) {
  const auto pair = program::find_decimal_comma(list, whole);
  if (!pair) return;
  const std::string two = std::string(*pair).insert(pair->find(','), ".0");
  throw CLI::ValidationError(name, '"' + list + "\" is ambiguous, as " + *pair +
                                       " may have a decimal comma; use points, with commas between "
                                       "the numbers: " +
                                       with_point(*pair) + " for one, or " + two + " for two");
}

/// `whole` is asked once all options are known.
inline CLI::Option* add_list(CLI::App& app, const std::string& name, std::vector<double>& list,
                             const std::string& help,
                             const std::function<program::WholeNumbers()>& whole) {
  return add(app, name, "A,B,...", "a list of finite numbers with commas between, as in 0.7,-0.3",
             help, [=, &list](const std::string& text) {
               refuse_decimal_comma(name, text, whole());
               list = program::split_numbers<double>(text, ",");
               return !list.empty();
             });
}

template <class Path>
CLI::Option* add_path(CLI::App& app, const std::string& name, Path& path, const std::string& help) {
  return add(app, name, "PATH", "a path", help, [&path](const std::string& text) {
    path = text;
    return !text.empty() && !text.starts_with("--");  // that is the next option
  });
}

inline void define(CLI::App& app, Deflate& deflate) {
  add(app, "--deflate", "N|PATH",
      "a whole number from 0 or a path; write ./ before a path that looks like a number",
      "Find so many low modes, or read those of quarkos eigen, and deflate with them",
      [&deflate](const std::string& text) {
        const auto count = program::split_numbers<int>(text, "");
        if (!count.empty()) return (deflate.count = count[0]) >= 0;
        deflate.file = text;
        return !text.empty() && !text.starts_with("--") &&
               program::split_numbers<double>(text, ",").empty();
      });
}

inline constexpr const char* gauge_file_help =
    "Gauge field: MILC v5, NERSC, ILDG, SciDAC, openQCD or .npy";

inline void define(CLI::App& app, Convert& convert) {
  add_path(app, "IN", convert.in, gauge_file_help)->required();
  add_path(app, "OUT", convert.out, "File to write")->required();
  add_choice(app, "--format", convert.format, file_formats, "Of OUT")->required();
}

}  // namespace quarkos::cli
