#pragma once

/// \file
/// The XML in LIME records. It is searched and not parsed, as files in use have malformed XML.

#include <string>
#include <string_view>
#include <vector>

#include "io/header_text.hpp"

namespace quarkos::detail {

template <class... Parts>
std::string element(const char* tag, const Parts&... parts) {
  return header_text("<", tag, ">", parts..., "</", tag, ">");
}

/// With the XML declaration.
std::string xml_document(const std::string& root);

/// Any bytes, as the text of an element.
std::string xml_escaped(std::string_view text);

/// The trimmed and unescaped texts of the first elements with this tag, at most `most`.
std::vector<std::string> texts_in(std::string_view xml, const char* tag, std::size_t most);

/// That of the first, or an empty text.
std::string text_in(std::string_view xml, const char* tag);

}  // namespace quarkos::detail
