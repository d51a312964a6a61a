#pragma once

#include <memory>

#include "io/fixture.hpp"
#include "runtime/tuning_cache.hpp"

namespace quarkos::test {

inline std::shared_ptr<Context> context_with(const ContextOptions& options) {
  return std::make_shared<Context>(options);
}

inline detail::TuningCache entries_in(const std::filesystem::path& path) {
  return detail::parse_tuning_cache(contents_of(path));
}

}  // namespace quarkos::test
