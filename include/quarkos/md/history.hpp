#pragma once

/// \file
/// What a run records of its trajectories.

#include <cstdint>
#include <span>
#include <vector>

#include <quarkos/md/statistics.hpp>

namespace quarkos {

struct TrajectoryRecord {
  int trajectory = 0;  ///< from 1
  double delta_h = 0;  ///< NaN if it was not finite
  bool accepted = false;
  double plaquette = 0;  ///< the mean Re tr / 3 of the links kept
  double seconds = 0;
  bool warmup = false;
  int steps = 0;
  /// Of each determinant's solves.
  std::vector<std::int64_t> iterations = {};
  /// Sizes as in Hmc::forces(). Those of the determinants are measured now and then.
  double gauge_force = 0;
  double quark_force = 0;
  std::vector<double> determinant_forces = {};
};

/// Of the trajectories after the warm-up.
struct EnsembleSummary {
  int trajectories;
  Estimate acceptance;
  Estimate plaquette;
  Estimate exp_minus_delta_h;
  Estimate seconds;
};

EnsembleSummary summarize(std::span<const TrajectoryRecord> history);

}  // namespace quarkos
