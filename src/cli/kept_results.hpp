#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include <nlohmann/json.hpp>

namespace quarkos::cli {

using Json = nlohmann::ordered_json;

/// One line of ASCII.
std::string text_of(const Json& json);

/// The results of one command in a folder, all with the same settings. It is for one rank.
class KeptResults {
 public:
  /// Makes the folder, and refuses one whose results have other settings.
  KeptResults(std::filesystem::path folder, const std::string& command, const Json& settings);

  /// The gauge file's name, a digest that tells it from others of that name, and the command.
  std::filesystem::path path_for(const std::filesystem::path& gauge_file) const;

  /// Null if there is none.
  Json find(const std::filesystem::path& gauge_file) const;

  /// It appears whole or not at all. That of an earlier file at the same path is set aside.
  void keep(const std::filesystem::path& gauge_file, Json result) const;

  std::int64_t count() const { return std::ssize(paths()); }

 private:
  std::vector<std::filesystem::path> paths() const;

  std::filesystem::path m_folder;
  std::string m_ending;
  Json m_settings;
};

}  // namespace quarkos::cli
