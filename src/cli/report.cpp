#include "report.hpp"

#include <iomanip>
#include <sstream>

#include <nlohmann/json.hpp>

namespace quarkos::cli {
namespace {

template <class Number>
void print(std::ostream& out, Number number) {
  out << number;
}

void print(std::ostream& out, const std::string& text) { out << printable(text); }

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

std::string ascii_of(const nlohmann::ordered_json& value) {
  return value.dump(-1, ' ', /*ensure_ascii=*/true, nlohmann::json::error_handler_t::replace);
}

template <class Value>
nlohmann::ordered_json json_of(const Value& value) {
  return value;
}

nlohmann::ordered_json json_of(const std::vector<KernelProfile>& kernels) {
  auto rows = nlohmann::ordered_json::array();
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
  const std::string utf8 = nlohmann::ordered_json::parse(ascii_of(text));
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
  nlohmann::ordered_json object;
  for (const auto& entry : report) {
    std::visit([&](const auto& value) { object[entry.first] = json_of(value); }, entry.second);
  }
  return ascii_of(object) + '\n';
}

std::string as_table(const Report& report) {
  std::ostringstream table;
  for (const auto& [key, entry] : report) {
    const bool rough =
        key.starts_with("seconds") || key.ends_with("mismatch") || key.starts_with("distance");
    table << std::left << std::setw(26) << key << std::setprecision(rough ? 3 : 13);
    std::visit([&](const auto& value) { print(table, value); }, entry);
    table << '\n';
  }
  return table.str();
}

}  // namespace quarkos::cli
