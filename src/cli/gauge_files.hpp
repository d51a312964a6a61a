#pragma once

/// \file
/// The gauge files that a measurement's arguments stand for. Both calls are collective.

#include "report.hpp"

namespace quarkos::cli {

bool is_folder(const std::string& path);

/// A folder stands for its run's configurations after the warm-up. They are in the order of their
/// names, in which numbers count by their value. A file that is named twice is refused.
Texts files_among(const Texts& paths);

}  // namespace quarkos::cli
