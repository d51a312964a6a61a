#include <cstdint>

#include <quarkos/core/error.hpp>

#include "core/tuning_cache.hpp"

// The parser takes any text, and what it keeps must outlive the next rewrite of the file.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace quarkos::detail;
  const TuningCache cache = parse_tuning_cache({reinterpret_cast<const char*>(data), size});
  const std::string rewritten = tuning_cache_text(cache);
  require(is_tuning_cache(rewritten) && parse_tuning_cache(rewritten) == cache,
          "writing and parsing changed the cache");
  return 0;
}
