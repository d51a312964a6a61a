#include <cstdint>

#include <quarkos/base/error.hpp>

#include "runtime/tuning_cache.hpp"

// The parser takes any text, and what it keeps must outlive the next rewrite of the file.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace quarkos::detail;
  const std::string_view text(reinterpret_cast<const char*>(data), size);
  const TuningCache cache = parse_tuning_cache(text);
  require(cache.empty() || (is_tuning_cache(text) && !has_newer_format(text)),
          "a file with entries is not taken for a cache of this version");
  const std::string rewritten = tuning_cache_text(cache);
  require(is_tuning_cache(rewritten) && parse_tuning_cache(rewritten) == cache,
          "writing and parsing changed the cache");
  return 0;
}
