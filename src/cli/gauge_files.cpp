#include "gauge_files.hpp"

#include <cstring>
#include <map>

#include <quarkos/base/require.hpp>
#include <quarkos/md/ensemble.hpp>

#include "../program/numbers.hpp"
#include "ranks.hpp"

namespace quarkos::cli {
namespace {

namespace fs = std::filesystem;

std::vector<std::string> configurations_of_run(const fs::path& folder, int warmup) {
  std::map<int, std::string> by_trajectory;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
    const auto parts = program::split(entry.path().filename(), ".");
    if (parts.size() != 3 || parts[0] != "config") continue;
    const auto number = program::split_numbers<int>(parts[1], "");
    if (number.empty() || number[0] <= warmup) continue;
    std::string& path = by_trajectory[number[0]];  // a run may have saved one in two formats
    path = std::max(path, entry.path().string());
  }
  require(!by_trajectory.empty(), folder.string(),
          " has no saved configuration after its warm-up of ", warmup, " trajectories");
  std::vector<std::string> paths;
  paths.reserve(by_trajectory.size());
  for (const auto& [number, path] : by_trajectory) paths.push_back(path);
  return paths;
}

Texts files_of_run(const fs::path& folder) {
  from_first_rank([&] {
    require(fs::exists(folder / "options.json"), folder.string(),
            " is a folder, but not that of a run; name the files in it");
    return "";
  });
  const int warmup = read_options(MPI_COMM_WORLD, folder / "options.json").warmup.value_or(0);
  std::istringstream list(from_first_rank([&] {
    std::string paths;
    for (const std::string& path : configurations_of_run(folder, warmup)) paths += path + '\0';
    return paths;
  }));
  Texts files;
  for (std::string path; std::getline(list, path, '\0');) files.push_back(path);
  return files;
}

}  // namespace

bool is_folder(const std::string& path) {
  return !from_first_rank([&] {
            std::error_code unreadable;
            return fs::is_directory(path, unreadable) ? "yes" : "";
          }).empty();
}

Texts files_among(const Texts& paths) {
  Texts files;
  for (const std::string& path : paths) {
    const Texts found = is_folder(path) ? files_of_run(path) : Texts{path};
    files.insert(files.end(), found.begin(), found.end());
  }
  // A shell puts 100 before 90, which would break up the jackknife's bins.
  std::ranges::sort(files, [](const std::string& a, const std::string& b) {
    return strverscmp(a.c_str(), b.c_str()) < 0;
  });
  from_first_rank([&] {
    std::map<fs::path, std::string> seen;
    for (const std::string& file : files) {
      std::error_code unreadable;
      const auto [first, is_new] =
          seen.emplace(fs::weakly_canonical(fs::absolute(file), unreadable), file);
      require(is_new || unreadable, first->second, " is named twice, also as ", file,
              ", which would make the errors too small");
    }
    return "";
  });
  return files;
}

}  // namespace quarkos::cli
