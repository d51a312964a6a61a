#pragma once

/// \file
/// The text of a tuning cache: {"quarkos_tuning_cache": 1, "entries": {key: {parameter: value}}}.

#include <cstddef>
#include <map>
#include <string>
#include <string_view>

namespace quarkos::detail {

using CachedChoice = std::map<std::string, int>;
using TuningCache = std::map<std::string, CachedChoice>;

inline constexpr std::size_t max_tuning_cache_bytes = std::size_t{16} << 20;

/// The well-formed entries that come before any damage, deep nesting or the limit of size, and none
/// if the format has another version. Takes any text.
TuningCache parse_tuning_cache(std::string_view text);

std::string tuning_cache_text(const TuningCache& cache);

/// Whether the text is a cache of some version in any spelling that JSON allows, or what a cut has
/// left of one as it was written.
bool is_tuning_cache(std::string_view text);

/// Whether a later library wrote it.
bool has_newer_format(std::string_view text);

}  // namespace quarkos::detail
