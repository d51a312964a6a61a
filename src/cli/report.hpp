#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include <quarkos/core/context.hpp>

namespace quarkos::cli {

/// A command's results, in the order to print them.
using Report = std::vector<
    std::pair<std::string, std::variant<std::string, std::int64_t, double, std::array<int, 4>,
                                        std::vector<KernelProfile>>>>;

/// One line.
std::string as_json(const Report& report);

/// A line for each key, and for each kernel of a profile.
std::string as_table(const Report& report);

}  // namespace quarkos::cli
