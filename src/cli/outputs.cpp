#include "outputs.hpp"

#include <filesystem>

#include <quarkos/io/gauge_file.hpp>
#include <quarkos/io/writable.hpp>

namespace quarkos::cli {
namespace {

namespace fs = std::filesystem;

/// Also follows a link to a file that is not there yet. What is wrong with a path, its use will
/// tell.
fs::path destination_of(fs::path path) {
  constexpr int most_links = 40;
  std::error_code error;
  for (int links = 0; links < most_links && fs::is_symlink(path, error); ++links) {
    path = path.parent_path() / fs::read_symlink(path);
  }
  const fs::path resolved = fs::weakly_canonical(fs::absolute(path), error);
  return error ? path : resolved;
}

}  // namespace

bool is_same_file(const std::string& a, const std::string& b) {
  std::error_code missing;
  return fs::equivalent(a, b, missing) || destination_of(a) == destination_of(b);
}

Outputs::Outputs(const std::vector<OptionalPath>& outputs, const std::vector<OptionalPath>& inputs,
                 const CommonOptions& common)
    : m_overwrite(common.overwrite) {
  std::vector<std::pair<std::string, const char*>> taken;
  for (const OptionalPath& path : inputs) {
    if (path) taken.emplace_back(*path, "an output would replace the input");
  }
  if (!common.kernels.tuning_cache.empty()) {
    taken.emplace_back(common.kernels.tuning_cache, "an output would replace the tuning cache");
  }
  for (const OptionalPath& path : outputs) {
    if (!path) continue;
    for (const auto& [other, clash] : taken) {
      if (!is_same_file(*path, other)) continue;
      throw Error(clash + (" \"" + other) + "\"; give each its own file");
    }
    taken.emplace_back(m_paths.emplace_back(*path), "two outputs go to");
  }
  protect_gauge_files();
}

void Outputs::protect_gauge_files() const {
  for (const std::string& path : m_paths) {
    if (m_overwrite || !is_gauge_file(MPI_COMM_WORLD, path)) continue;
    throw Error("an output would replace the gauge file \"" + path +
                "\"; name another, or add --overwrite");
  }
}

void Outputs::require_space(std::int64_t bytes_each) const {
  std::vector<PlannedFile> files;
  files.reserve(m_paths.size());
  for (const std::string& path : m_paths) files.push_back({path, bytes_each});
  check_writable(MPI_COMM_WORLD, files);
}

void Outputs::commit() {
  protect_gauge_files();  // another job may have written one since
  m_guard.commit();
}

}  // namespace quarkos::cli
