#include "io/xml_text.hpp"

#include <algorithm>
#include <array>

#include "io/labels.hpp"

namespace quarkos::detail {
namespace {

struct Entity {
  char character;
  std::string_view name;
};

constexpr std::array<Entity, 5> entities{
    {{'&', "&amp;"}, {'<', "&lt;"}, {'>', "&gt;"}, {'"', "&quot;"}, {'\'', "&apos;"}}};

std::string xml_unescaped(std::string_view text) {
  std::string line;
  while (!text.empty()) {
    const auto* entity = std::find_if(entities.begin(), entities.end(),
                                      [&](const Entity& e) { return text.starts_with(e.name); });
    line += entity == entities.end() ? text[0] : entity->character;
    text.remove_prefix(entity == entities.end() ? 1 : entity->name.size());
  }
  return from_one_line(line);
}

}  // namespace

std::string xml_document(const std::string& root) {
  return R"(<?xml version="1.0" encoding="UTF-8"?>)" + root;
}

std::string xml_escaped(std::string_view text) {
  std::string escaped;
  // XML has no spelling of its own for most control characters.
  for (const char c : one_line(text)) {
    const auto* entity = std::find_if(entities.begin(), entities.end(),
                                      [&](const Entity& e) { return e.character == c; });
    escaped += entity == entities.end() ? std::string_view(&c, 1) : entity->name;
  }
  return escaped;
}

std::vector<std::string> texts_in(std::string_view xml, const char* tag, std::size_t most) {
  const std::string opening = header_text("<", tag, ">");
  std::vector<std::string> texts;
  while (texts.size() < most) {
    const std::size_t at = xml.find(opening);
    if (at == std::string_view::npos) break;
    xml.remove_prefix(at + opening.size());
    texts.push_back(xml_unescaped(trimmed(xml.substr(0, xml.find('<')))));
  }
  return texts;
}

std::string text_in(std::string_view xml, const char* tag) {
  const std::vector<std::string> texts = texts_in(xml, tag, 1);
  return texts.empty() ? "" : texts[0];
}

}  // namespace quarkos::detail
