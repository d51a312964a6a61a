#include "io/xml_text.hpp"

#include <algorithm>
#include <array>

#include "io/labels.hpp"

namespace quarkos::detail {
namespace {

using Entity = std::pair<std::string_view, std::string_view>;
constexpr std::array<Entity, 5> entities{
    {{"&", "&amp;"}, {"<", "&lt;"}, {">", "&gt;"}, {"\"", "&quot;"}, {"'", "&apos;"}}};

/// With each entity's `from` replaced by its `to`.
std::string translated(std::string_view text, std::string_view Entity::*from,
                       std::string_view Entity::*to) {
  std::string result;
  while (!text.empty()) {
    const auto* entity =
        std::ranges::find_if(entities, [&](const Entity& e) { return text.starts_with(e.*from); });
    result += entity == entities.end() ? text.substr(0, 1) : entity->*to;
    text.remove_prefix(entity == entities.end() ? 1 : (entity->*from).size());
  }
  return result;
}

}  // namespace

std::string xml_document(const std::string& root) {
  return R"(<?xml version="1.0" encoding="UTF-8"?>)" + root;
}

std::string xml_escaped(std::string_view text) {
  // XML has no spelling of its own for most control characters.
  return translated(one_line(text), &Entity::first, &Entity::second);
}

std::vector<std::string> texts_in(std::string_view xml, const char* tag, std::size_t most) {
  const std::string opening = header_text("<", tag, ">");
  std::vector<std::string> texts;
  while (texts.size() < most) {
    const std::size_t at = xml.find(opening);
    if (at == std::string_view::npos) break;
    xml.remove_prefix(at + opening.size());
    const std::string_view text = trimmed(xml.substr(0, xml.find('<')));
    texts.push_back(from_one_line(translated(text, &Entity::second, &Entity::first)));
  }
  return texts;
}

std::string text_in(std::string_view xml, const char* tag) {
  const std::vector<std::string> texts = texts_in(xml, tag, 1);
  return texts.empty() ? "" : texts[0];
}

}  // namespace quarkos::detail
