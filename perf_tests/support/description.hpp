#pragma once

#include <map>
#include <string>

namespace quarkos::perf {

/// What the times depend on, under keys that start with "hardware.", "build." or "setting.".
std::map<std::string, std::string> describe_run();

}  // namespace quarkos::perf
