#pragma once

#include <algorithm>
#include <cmath>

#include "command_line.hpp"
#include "exec.hpp"

namespace quarkos::cli {

/// What was asked for, or else the fastest. Masses that share an iteration beyond its precision's
/// reach must each be finished alone. For many, that is slower than one that reaches the tolerance.
inline Precision iteration_precision(const Solve& solve, bool solution_in_single) {
  constexpr double reach_of_half = 1e-4;
  constexpr double reach_of_single = 1e-7;
  constexpr std::size_t few_masses = on_host ? 3 : 10;
  constexpr double heaviest_in_single = 1e8;
  if (solve.iterate_in) return *solve.iterate_in;
  const double wanted = solve.tolerance_for(solution_in_single);
  const Precision highest = solution_in_single ? Precision::float32 : Precision::float64;
  if (std::ranges::any_of(solve.masses,
                          [](double mass) { return std::fabs(mass) > heaviest_in_single; }))
    return highest;
  if (solve.masses.size() == 1 || wanted >= reach_of_half) return Precision::half;
  if (wanted >= reach_of_single) return Precision::float32;
  return solve.masses.size() <= few_masses ? Precision::half : highest;
}

}  // namespace quarkos::cli
