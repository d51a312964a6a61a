#include "report.hpp"

#include <algorithm>
#include <cmath>
#include <iomanip>
#include <sstream>

#include <nlohmann/json.hpp>

namespace quarkos::cli {
namespace {

using Json = nlohmann::ordered_json;

template <class Number>
void print(std::ostream& out, Number number) {
  out << number;
}

void print(std::ostream& out, const std::string& text) { out << printable(text); }

void print(std::ostream& out, Exact number) { out << nlohmann::json(number.value); }

void print(std::ostream& out, const std::vector<double>& numbers) {
  for (const double& number : numbers)
    print(out << (&number == numbers.data() ? "" : ","), Exact{number});
}

void print(std::ostream& out, const Texts& texts) {
  for (const std::string& text : texts)
    out << (&text == texts.data() ? "" : "; ") << printable(text);
}

void print(std::ostream& out, const KeysAndTexts& entries) {
  for (const auto& [key, text] : entries)
    out << "\n  " << printable(key) << " = " << printable(text);
}

void print(std::ostream& out, const std::array<int, 4>& four) {
  out << four[0] << ',' << four[1] << ',' << four[2] << ',' << four[3];
}

void print(std::ostream& out, const std::vector<KernelProfile>& kernels) {
  const auto row = [&](const std::string& name, const auto&... cells) {
    out << "\n  " << std::left << std::setw(36) << name << std::right;
    ((out << ' ' << std::setw(10) << cells), ...);
  };
  out << std::setprecision(4);
  row("kernel", "calls", "seconds", "Gflop/s", "GB/s");
  for (const KernelProfile& kernel : kernels) {
    row(kernel.name, kernel.calls, kernel.seconds, kernel.flops_per_second() / 1e9,
        kernel.bytes_per_second() / 1e9);
  }
}

std::ostream& start_line(std::ostream& out, const std::string& key) {
  const bool rough = key.starts_with("seconds") || key.ends_with("mismatch") ||
                     key.starts_with("distance") || key.ends_with("error") || key.ends_with("tau");
  return out << std::left << std::setw(26) << key << std::setprecision(rough ? 3 : 13);
}

void print_columns(std::ostream& out, const Json& columns) {
  constexpr int width = 23;
  std::size_t rows = 0;
  for (const auto& column : columns.items()) {
    out << std::setw(width) << column.key();
    rows = std::max(rows, column.value().size());
  }
  for (std::size_t row = 0; row < rows; ++row) {
    out << '\n' << std::setprecision(12);
    for (const Json& column : columns) {
      if (row >= column.size()) continue;
      out << std::setw(width) << (column[row].is_null() ? NAN : column[row].get<double>());
    }
  }
  if (rows > 0) out << '\n';
}

// NOLINTNEXTLINE(misc-no-recursion): as deep as the report
void print_object(std::ostream& out, const Json& object) {
  Json columns = Json::object();
  const Json* parts = nullptr;
  for (const auto& item : object.items()) {
    const std::string& key = item.key();
    const Json& value = item.value();
    if (!value.is_array() || value.empty() || value[0].is_number_integer() ||
        (key == "masses" && object.contains("channel"))) {
      std::string text = value.is_string() ? value.get<std::string>() : value.dump();
      if (value.is_array()) text = text.substr(1, text.size() - 2);
      start_line(out, key);
      value.is_number_float() ? print(out, value.get<double>()) : print(out, text);
      out << '\n';
    } else if (value[0].is_object()) {
      parts = &value;
    } else {
      columns[key] = value;
    }
  }
  print_columns(out, columns);
  for (const Json& part : parts != nullptr ? *parts : Json::array())
    print_object(out << '\n', part);
}

std::string ascii_of(const Json& value) {
  return value.dump(-1, ' ', /*ensure_ascii=*/true, nlohmann::json::error_handler_t::replace);
}

template <class Value>
Json json_of(const Value& value) {
  return value;
}

Json json_of(Exact number) { return number.value; }

Json json_of(const std::vector<KernelProfile>& kernels) {
  auto rows = Json::array();
  for (const KernelProfile& kernel : kernels) {
    rows.push_back({{"kernel", kernel.name},
                    {"calls", kernel.calls},
                    {"seconds", kernel.seconds},
                    {"flops_per_second", kernel.flops_per_second()},
                    {"bytes_per_second", kernel.bytes_per_second()}});
  }
  return rows;
}

}  // namespace

std::string printable(const std::string& text) {
  const std::string utf8 = Json::parse(ascii_of(text));
  std::ostringstream line;
  line << std::hex << std::setfill('0');
  for (std::size_t i = 0; i < utf8.size(); ++i) {
    const auto byte = [&] { return int{static_cast<unsigned char>(utf8[i])}; };
    // U+0080 to U+009F are control characters too.
    const bool is_wide_control = byte() == 0xC2 && static_cast<unsigned char>(utf8[i + 1]) < 0xA0;
    if (is_wide_control) ++i;
    if (utf8[i] == '\n') {
      line << "\\n";
    } else if (is_wide_control || byte() < 0x20 || byte() == 0x7F) {
      line << "\\x" << std::setw(2) << byte();
    } else {
      line << utf8[i];
    }
  }
  return line.str();
}

std::string as_json(const Report& report) {
  Json object = Json::object();
  for (const auto& entry : report) {
    std::visit(
        [&]<class Value>(const Value& value) {
          if constexpr (std::is_same_v<Value, Document>) {
            object.update(Json::parse(value.json));
          } else {
            object[entry.first] = json_of(value);
          }
        },
        entry.second);
  }
  return ascii_of(object) + '\n';
}

std::string as_table(const Report& report) {
  std::ostringstream table;
  for (const auto& entry : report) {
    std::visit(
        [&]<class Value>(const Value& value) {
          if constexpr (std::is_same_v<Value, Document>) {
            print_object(table, Json::parse(value.json));
          } else {
            print(start_line(table, entry.first), value);
            table << '\n';
          }
        },
        entry.second);
  }
  return table.str();
}

}  // namespace quarkos::cli
