#pragma once

/// \file
/// What the system will let a job have of its memory.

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

/// Those on the memory that fields live in: the GPU's, or the host's.
std::vector<MemoryLimit> field_memory_limits();

/// Throws on all ranks unless each can have so many bytes at once. Collective.
void require_memory(double bytes_per_rank,
                    const std::vector<MemoryLimit>& limits = field_memory_limits());

}  // namespace quarkos::cli
