#include "report.hpp"

#include <iomanip>
#include <sstream>

#include <nlohmann/json.hpp>

namespace quarkos::cli {
namespace {

std::ostream& operator<<(std::ostream& out, const std::array<int, 4>& four) {
  return out << four[0] << ',' << four[1] << ',' << four[2] << ',' << four[3];
}

std::ostream& operator<<(std::ostream& out, const std::vector<KernelProfile>& kernels) {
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
  return out;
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

std::string as_json(const Report& report) {
  nlohmann::ordered_json object;
  for (const auto& entry : report) {
    std::visit([&](const auto& value) { object[entry.first] = json_of(value); }, entry.second);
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
