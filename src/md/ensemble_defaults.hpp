#pragma once

/// \file
/// The choices that a run makes for its user, and the options that it refuses.

#include <quarkos/md/determinant.hpp>
#include <quarkos/md/ensemble_options.hpp>

namespace quarkos::detail {

inline constexpr int max_steps = 100000;

/// Each ε as a number, for the quarks of these masses.
std::vector<std::optional<double>> epsilons_for(const std::vector<double>& masses,
                                                std::vector<std::optional<double>> epsilons);

/// Checked, and with all set that the run has a use for, but the steps. It needs the `lattice`.
EnsembleOptions completed(EnsembleOptions options);

/// These take completed options.
std::vector<Determinant> determinants_of(const EnsembleOptions& options);
double guessed_steps(const EnsembleOptions& options);

}  // namespace quarkos::detail
