#pragma once

#include <cstdint>
#include <functional>
#include <istream>
#include <span>

#include "io/formats.hpp"

namespace quarkos::test {

/// Throws unless `parse` either refuses the bytes with one printable line, or finds a payload that
/// lies inside them and that keeps its description when it is written with its metadata and parsed
/// again.
void check_parser(const std::function<detail::Header(std::istream&)>& parse,
                  std::span<const std::uint8_t> bytes);

}  // namespace quarkos::test
