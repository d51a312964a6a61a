#pragma once

#include <string>

namespace quarkos::detail {

/// The host's processor, as the system names it.
std::string cpu_model();

}  // namespace quarkos::detail
