#include "runtime/search.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace quarkos::detail {
namespace {

/// Short kernels are timed in batches, so that a fence's latency does not hide their differences.
constexpr double shortest_sample_seconds = 2e-4;
constexpr int most_runs_in_a_sample = 16;
constexpr int most_samples = 3;
/// A smaller gain may be noise.
constexpr double least_gain = 1.02;
/// A candidate that is this much slower after two samples gets no third.
constexpr double hopeless = 1.1;
constexpr double never = std::numeric_limits<double>::infinity();

}  // namespace

Choice default_choice(const Parameters& parameters) {
  Choice choice{};
  require(parameters.size() <= choice.size(), "run_tuned: ", parameters.size(),
          " parameters pass the limit of ", choice.size());
  for (std::size_t i = 0; i < parameters.size(); ++i) choice[i] = parameters[i].candidates.at(0);
  return choice;
}

Choice search(const Parameters& parameters, FunctionRef<double(const Choice&, int)> measure) {
  const Choice usual = default_choice(parameters);
  // The first run also loads code and touches pages, so it tells only of a very slow kernel.
  if (measure(usual, 1) > 5 * search_budget_seconds) return usual;
  const double once = std::max(measure(usual, 1), 1e-9);
  if (5 * once > search_budget_seconds) return usual;  // no room for a candidate and its check

  const int runs = static_cast<int>(
      std::min<double>(std::ceil(shortest_sample_seconds / once), most_runs_in_a_sample));
  double choices = 3;  // the default, and the two of the check
  for (const Parameter& parameter : parameters) choices += parameter.candidates.size() - 1.0;
  const int samples = static_cast<int>(
      std::clamp<double>(search_budget_seconds / (choices * runs * once), 1, most_samples));

  double spent = once;
  const auto sample = [&](const Choice& choice) {
    const double seconds = measure(choice, runs);
    spent += seconds;
    return seconds;
  };
  const auto least_time = [&](const Choice& choice, double to_beat) {
    double least = never;
    for (int i = 0; i < samples && (i < 2 || least < hopeless * to_beat); ++i) {
      least = std::min(least, sample(choice));
    }
    return least;
  };

  Choice best = usual;
  double best_time = least_time(usual, never);
  for (std::size_t i = 0; i < parameters.size(); ++i) {
    for (const int value : std::span(parameters[i].candidates).subspan(1)) {
      if (spent + 3 * samples * best_time > search_budget_seconds) break;
      Choice candidate = best;
      candidate[i] = value;
      const double time = least_time(candidate, best_time);
      if (time * least_gain >= best_time) continue;
      best = candidate;
      best_time = time;
    }
  }
  if (best == usual) return usual;

  // Clocks drift and the least of many times is lucky, so the winner must win again, in turns.
  double usual_time = never;
  best_time = never;
  for (int i = 0; i < samples; ++i) {
    usual_time = std::min(usual_time, sample(usual));
    best_time = std::min(best_time, sample(best));
  }
  return best_time * least_gain < usual_time ? best : usual;
}

}  // namespace quarkos::detail
