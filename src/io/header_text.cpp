#include "io/header_text.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <iomanip>

#include <quarkos/base/error.hpp>

namespace quarkos::detail {
namespace {

template <class Number, class... Base>
std::optional<Number> number_in(std::string_view text, Base... base) {
  std::string_view digits = trimmed(text);
  if (digits.starts_with('+')) digits.remove_prefix(1);
  const char* end = digits.data() + digits.size();
  Number number{};
  const auto [stop, error] = std::from_chars(digits.data(), end, number, base...);
  if (error != std::errc{} || stop != end || !std::isfinite(static_cast<double>(number))) return {};
  return number;
}

template <class Number, class... Base>
Number parse(std::string_view key, std::string_view text, const char* expected, Base... base) {
  const std::optional<Number> number = number_in<Number>(text, base...);
  require(number.has_value(), "the header's ", key, " is ", excerpt(text), ", which is not ",
          expected, "; the file is corrupt");
  return *number;
}

}  // namespace

std::int64_t size_of(std::istream& file) {
  const std::int64_t size = file.seekg(0, std::ios::end).tellg();
  require(size >= 0, "the file's size cannot be found");
  return size;
}

std::string read_header_bytes(std::istream& file, std::int64_t offset, std::int64_t count) {
  const std::int64_t size = size_of(file);
  require(count <= size - offset, "the file has ", size, " bytes, but its header runs to ",
          offset + count, "; it is cut short or corrupt, so copy it again");
  std::string bytes(count, '\0');
  require(file.seekg(offset).read(bytes.data(), count).good(), "the header cannot be read");
  return bytes;
}

std::string read_start(std::istream& file, std::int64_t most) {
  return read_header_bytes(file, 0, std::min(most, size_of(file)));
}

std::uint64_t decode_unsigned(std::string_view bytes, std::endian order) {
  std::uint64_t value = 0;
  for (std::size_t i = 0; i < bytes.size(); ++i) {
    const char byte = bytes[order == std::endian::big ? i : bytes.size() - 1 - i];
    value = value << 8 | static_cast<unsigned char>(byte);
  }
  return value;
}

std::string encode_unsigned(std::uint64_t value, int bytes, std::endian order) {
  std::string text;
  for (int i = 0; i < bytes; ++i) text += static_cast<char>(value >> 8 * i);
  if (order == std::endian::big) std::reverse(text.begin(), text.end());
  return text;
}

std::string_view trimmed(std::string_view text) {
  constexpr std::string_view blanks(" \t\r\n\0", 5);
  text.remove_prefix(std::min(text.find_first_not_of(blanks), text.size()));
  return text.substr(0, text.find_last_not_of(blanks) + 1);
}

std::string upper_case(std::string_view text) {
  std::string upper(text);
  for (char& c : upper) {
    if ('a' <= c && c <= 'z') c -= 'a' - 'A';
  }
  return upper;
}

std::string excerpt(std::string_view text) {
  constexpr std::size_t longest = 60;
  std::string shown(text.substr(0, longest));
  std::replace_if(
      shown.begin(), shown.end(), [](char c) { return c < ' ' || c > '~'; }, '?');
  return '"' + shown + (text.size() > longest ? "...\"" : "\"");
}

std::optional<std::int64_t> integer_in(std::string_view text) {
  return number_in<std::int64_t>(text);
}

std::int64_t parse_integer(std::string_view key, std::string_view text) {
  return parse<std::int64_t>(key, text, "a 64-bit integer");
}

std::uint32_t parse_hex(std::string_view key, std::string_view text) {
  text = trimmed(text);
  if (text.starts_with("0x") || text.starts_with("0X")) text.remove_prefix(2);
  return parse<std::uint32_t>(key, text, "a 32-bit hexadecimal number", 16);
}

double parse_real(std::string_view key, std::string_view text) {
  return parse<double>(key, text, "a finite number");
}

std::string hex(std::uint32_t word) {
  return header_text(std::hex, std::setfill('0'), std::setw(8), word);
}

}  // namespace quarkos::detail
