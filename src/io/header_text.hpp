#pragma once

/// \file
/// What the formats' parsers and writers share for handling the bytes of a header.

#include <bit>
#include <cstdint>
#include <istream>
#include <optional>
#include <sstream>
#include <string>
#include <string_view>

namespace quarkos::detail {

std::int64_t size_of(std::istream& file);

/// `count` bytes of a header from `offset`, or an Error if the file ends before.
std::string read_header_bytes(std::istream& file, std::int64_t offset, std::int64_t count);

/// The first `most` bytes, or all that there are.
std::string read_start(std::istream& file, std::int64_t most);

/// The unsigned integer of up to 8 bytes.
std::uint64_t decode_unsigned(std::string_view bytes, std::endian order);
std::string encode_unsigned(std::uint64_t value, int bytes, std::endian order);

/// Without white space and NULs at both ends.
std::string_view trimmed(std::string_view text);

std::string upper_case(std::string_view text);

/// A file's text for a message: quoted, short, and without control characters.
std::string excerpt(std::string_view text);

/// The whole of `text` as an integer, if it is one.
std::optional<std::int64_t> integer_in(std::string_view text);

/// The whole of `text` as a number, or an Error that names `key`.
std::int64_t parse_integer(std::string_view key, std::string_view text);
std::uint32_t parse_hex(std::string_view key, std::string_view text);
double parse_real(std::string_view key, std::string_view text);

/// Eight digits.
std::string hex(std::uint32_t word);

/// concatenate(), but whatever the application's locale.
template <class... Parts>
std::string header_text(const Parts&... parts) {
  std::ostringstream text;
  text.imbue(std::locale::classic());
  (text << ... << parts);
  return text.str();
}

}  // namespace quarkos::detail
