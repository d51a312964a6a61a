#pragma once

#include <quarkos/runtime/detail/tuning.hpp>

namespace quarkos::detail {

/// The time that one search may spend on runs after the first.
inline constexpr double search_budget_seconds = 0.2;

Choice default_choice(const Parameters& parameters);

/// Varies one parameter after the other. `measure(choice, runs)` gives the seconds of so many runs
/// in a row, and nothing else steers the search, so ranks that see the same times stay in step.
Choice search(const Parameters& parameters, FunctionRef<double(const Choice&, int)> measure);

}  // namespace quarkos::detail
