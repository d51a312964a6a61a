#pragma once

/// \file
/// What Linux will let this process have of the host's memory.

#include <filesystem>
#include <string>
#include <vector>

namespace quarkos::cli {

struct MemoryLimit {
  std::string name;
  /// The same for the processes of a node that draw on this limit together.
  std::string identity;
  double available_bytes;
};

/// Those that are set among the node's memory, the control groups around the process, and its own
/// limits. `root` is the folder that holds `proc` and `sys`.
std::vector<MemoryLimit> host_memory_limits(const std::filesystem::path& root = "/");

}  // namespace quarkos::cli
