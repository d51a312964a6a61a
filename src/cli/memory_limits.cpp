// What Linux says of the host's memory.

#include <sys/stat.h>
#include <unistd.h>

#include <fstream>
#include <optional>
#include <sstream>

#include "memory.hpp"

namespace quarkos::cli {
namespace {

namespace fs = std::filesystem;

constexpr double kib = 1024;

/// On the first line that starts with `key`. There is none for "max" or "unlimited".
std::optional<double> number_after(const fs::path& file, const std::string& key = "") {
  std::ifstream lines(file);
  for (std::string line; std::getline(lines, line);) {
    if (!line.starts_with(key)) continue;
    if (double number = 0; std::istringstream(line.substr(key.size())) >> number) return number;
    break;
  }
  return std::nullopt;
}

struct GroupFiles {
  const char* controller;  ///< as /proc/self/cgroup has it
  const char* mount;
  const char* limit;
  const char* held;  ///< the key in memory.stat of what, unlike cached files, cannot be given up
};

constexpr GroupFiles version_1{":memory:", "sys/fs/cgroup/memory", "memory.limit_in_bytes",
                               "total_rss "};
constexpr GroupFiles version_2{"0::", "sys/fs/cgroup", "memory.max", "anon "};

void add_group_limits(const fs::path& root, const GroupFiles& files,
                      std::vector<MemoryLimit>& limits) {
  std::ifstream lines(root / "proc/self/cgroup");
  for (std::string line; std::getline(lines, line);) {
    const std::size_t path_start = line.find('/');
    if (path_start == std::string::npos || !line.substr(0, path_start).ends_with(files.controller))
      continue;
    for (fs::path group = line.substr(path_start);; group = group.parent_path()) {
      const fs::path folder = root / files.mount / group.relative_path();
      // Containers give one name to different groups, but not one inode.
      struct stat status {};
      if (const auto limit = number_after(folder / files.limit);
          limit && stat(folder.c_str(), &status) == 0) {
        limits.push_back({"the memory limit of the control group " + group.string(),
                          "group " + std::to_string(status.st_ino),
                          *limit - number_after(folder / "memory.stat", files.held).value_or(0)});
      }
      if (!group.has_relative_path()) break;
    }
  }
}

}  // namespace

std::vector<MemoryLimit> host_memory_limits(const fs::path& root) {
  std::vector<MemoryLimit> limits;
  if (const auto available = number_after(root / "proc/meminfo", "MemAvailable:")) {
    limits.push_back({"the node's memory", "node", *available * kib});
  }
  add_group_limits(root, version_1, limits);
  add_group_limits(root, version_2, limits);

  const auto add_own_limit = [&](const std::string& name, const char* key, const char* used) {
    if (const auto limit = number_after(root / "proc/self/limits", key)) {
      limits.push_back({name, name + std::to_string(getpid()),
                        *limit - number_after(root / "proc/self/status", used).value_or(0) * kib});
    }
  };
  add_own_limit("the limit on the address space (ulimit -v)", "Max address space", "VmSize:");
  add_own_limit("the limit on data (ulimit -d)", "Max data size", "VmData:");
  return limits;
}

}  // namespace quarkos::cli
