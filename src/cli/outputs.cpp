#include <filesystem>
#include <map>

#include <quarkos/io/writable.hpp>

#include "commands.hpp"

namespace quarkos::cli {

void check_outputs(const std::vector<OptionalPath>& outputs,
                   const std::vector<OptionalPath>& inputs) {
  const auto resolved = [](const std::string& path) {
    return std::filesystem::weakly_canonical(std::filesystem::absolute(path));
  };
  std::map<std::filesystem::path, std::string> clashes;
  for (const OptionalPath& path : inputs) {
    if (path) clashes[resolved(*path)] = "an output would replace the input";
  }
  for (const OptionalPath& path : outputs) {
    if (!path) continue;
    check_writable(MPI_COMM_WORLD, *path);
    const auto [clash, is_free] = clashes.emplace(resolved(*path), "two outputs go to");
    if (!is_free) throw Error(clash->second + " \"" + *path + "\"; give each its own file");
  }
}

}  // namespace quarkos::cli
