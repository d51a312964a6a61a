#pragma once

#include <span>

#include <quarkos/md/ensemble_options.hpp>
#include <quarkos/md/history.hpp>

namespace quarkos::detail {

/// The outer steps of the trajectory after `history`, for completed options. They follow from the
/// warm-up's steps and ΔH alone, so a run that goes on finds the same.
int next_steps(const EnsembleOptions& options, std::span<const TrajectoryRecord> history);

}  // namespace quarkos::detail
