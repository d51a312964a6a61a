#include "report.hpp"

#include <iomanip>
#include <sstream>

#include <nlohmann/json.hpp>

namespace quarkos::cli {
namespace {

std::ostream& operator<<(std::ostream& out, const std::array<int, 4>& four) {
  return out << four[0] << ',' << four[1] << ',' << four[2] << ',' << four[3];
}

}  // namespace

std::string as_json(const Report& report) {
  nlohmann::ordered_json object;
  for (const auto& entry : report) {
    std::visit([&](const auto& value) { object[entry.first] = value; }, entry.second);
  }
  return object.dump() + '\n';
}

std::string as_table(const Report& report) {
  std::ostringstream table;
  for (const auto& [key, entry] : report) {
    const bool rough = key.starts_with("seconds") || key.ends_with("mismatch");
    table << std::left << std::setw(26) << key << std::setprecision(rough ? 3 : 13);
    std::visit([&](const auto& value) { table << value << '\n'; }, entry);
  }
  return table.str();
}

}  // namespace quarkos::cli
