#pragma once

#include <quarkos/solver/control.hpp>

#include "support/harness.hpp"

namespace quarkos::perf {

/// Also reports the solver's iterations as `steps`, and the seconds that each takes.
inline void measure_solve(benchmark::State& state, const std::function<SolverReport()>& solve) {
  SolverReport result;
  measure(state, [&] { result = solve(); });
  state.counters["steps"] = result.iterations;
  state.counters["updates"] = result.reliable_updates;
  state.counters["per_step"] = {static_cast<double>(result.iterations),
                                benchmark::Counter::kIsRate | benchmark::Counter::kInvert};
}

}  // namespace quarkos::perf
