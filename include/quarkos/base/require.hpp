#pragma once

/// \file
/// The library's way to word an Error, for code that is built on it.

#include <quarkos/base/error.hpp>

namespace quarkos {

/// concatenate(parts...) streams its parts into a string.
using detail::concatenate;
/// require(holds, parts...) throws an Error of those parts unless the condition holds.
using detail::require;

}  // namespace quarkos
