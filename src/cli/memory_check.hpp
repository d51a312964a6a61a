#pragma once

#include <vector>

#include "memory_limits.hpp"

namespace quarkos::cli {

/// Those on the memory that fields live in: the GPU's, or the host's.
std::vector<MemoryLimit> field_memory_limits();

/// Throws on all ranks unless each can have so many bytes at once. Collective.
void require_memory(double bytes_per_rank,
                    const std::vector<MemoryLimit>& limits = field_memory_limits());

}  // namespace quarkos::cli
