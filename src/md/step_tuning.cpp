#include "md/step_tuning.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numbers>

#include "md/ensemble_defaults.hpp"
#include "md/scheme_table.hpp"

namespace quarkos::detail {
namespace {

/// ⟨|ΔH|⟩ at that acceptance. ΔH is Gaussian with a mean μ and the variance 2μ, and the acceptance
/// is erfc(z) for z = √μ / 2.
double size_of_delta_h(double acceptance) {
  double z = 0;
  constexpr double largest_z = 4;
  constexpr int halvings = 50;
  for (int i = 1; i <= halvings; ++i) {
    const double next = z + std::ldexp(largest_z, -i);
    if (std::erfc(next) > acceptance) z = next;
  }
  return 4 * z * (std::exp(-z * z) * std::numbers::inv_sqrtpi + z * std::erf(z));
}

/// The fewest steps that these trajectories allow: more than any count that did far worse than
/// wanted, as one below the limit of stability does, whatever the others promise for it.
int fewest_steps(std::span<const TrajectoryRecord> trajectories, double wanted) {
  constexpr double far_worse = 3;
  std::map<int, double> excesses;
  for (const TrajectoryRecord& record : trajectories)
    excesses[record.steps] += std::fabs(record.delta_h) - far_worse * wanted;
  int fewest = 1;
  for (const auto& [steps, excess] : excesses) fewest = excess <= 0 ? fewest : steps + 1;
  return fewest;
}

}  // namespace

int next_steps(const EnsembleOptions& options, std::span<const TrajectoryRecord> history) {
  if (options.steps) return *options.steps;
  const SchemeTable& scheme = table_of(*options.integrator);
  const auto whole = [&](double steps) {
    const double periods = std::round(std::min<double>(steps, max_steps) / scheme.period);
    return scheme.period * static_cast<int>(std::max(periods, 1.0));
  };
  const auto warmup = history.first(std::min<std::size_t>(history.size(), *options.warmup));
  if (warmup.empty()) return whole(guessed_steps(options));

  // |ΔH| falls as steps^-order. The first half is still far from equilibrium, and one that has run
  // away says only that the steps were too few.
  constexpr double largest_excess = 6;
  const double wanted = size_of_delta_h(*options.acceptance);
  const auto recent = warmup.subspan(warmup.size() / 2);
  double sum = 0;
  for (const TrajectoryRecord& record : recent) {
    const double excess = std::fmin(std::fabs(record.delta_h) / wanted, largest_excess);
    sum += excess * std::pow(record.steps, scheme.order);
  }
  const double ideal = std::pow(sum / static_cast<double>(recent.size()), 1.0 / scheme.order);

  // Among few steps, rounding down would cost much acceptance. The count that stays has been tried.
  constexpr double allowed_excess = 1.3;
  const auto up = [&](double steps) { return scheme.period * std::ceil(steps / scheme.period); };
  const bool stays = std::ssize(warmup) == *options.warmup;
  const double steps =
      std::max({ideal, up(ideal / std::pow(allowed_excess, 1.0 / scheme.order)),
                up(fewest_steps(recent, wanted)),
                stays ? 1.0 * std::ranges::min(recent, {}, &TrajectoryRecord::steps).steps : 0.0});

  // One ΔH is small by chance too often for a large change.
  constexpr double largest_change = 1.2;
  const double last = warmup.back().steps;
  return whole(std::clamp(steps, std::min(last / largest_change, last - scheme.period),
                          std::max(last * largest_change, last + scheme.period)));
}

}  // namespace quarkos::detail
