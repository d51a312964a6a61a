#pragma once

/// \file
/// The files that a measurement reads and keeps. These run on one rank.

#include <filesystem>
#include <string>
#include <vector>

namespace quarkos::cli {

/// The saved configurations of a run that come after its warm-up, in their order.
std::vector<std::string> configurations_of_run(const std::filesystem::path& folder, int warmup);

/// The gauge file's name, a digest that tells it from others of that name, the command and ".json".
std::string result_name(const std::filesystem::path& gauge_file, const std::string& command);

/// Empty if there is no such file.
std::string text_in(const std::filesystem::path& path);

/// The file appears whole or not at all.
void keep_text(const std::filesystem::path& path, const std::string& text);

}  // namespace quarkos::cli
