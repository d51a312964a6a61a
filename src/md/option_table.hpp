#pragma once

#include <string>
#include <vector>

#include <quarkos/md/ensemble_options.hpp>

namespace quarkos::detail {

/// For each option that `given` sets, that a run cannot change, and that `run` has otherwise: a
/// phrase with its name and both values.
std::vector<std::string> refused_changes(const EnsembleOptions& run, const EnsembleOptions& given);

/// The names and values of the options that are set and define the action.
std::vector<std::pair<std::string, std::string>> action_options(const EnsembleOptions& options);

}  // namespace quarkos::detail
