#include "runtime/tuning_cache.hpp"

#include <array>
#include <cctype>
#include <optional>
#include <utility>

#include <nlohmann/json.hpp>

namespace quarkos::detail {
namespace {

using Json = nlohmann::json;

constexpr std::string_view version_key = "quarkos_tuning_cache";
constexpr int format_version = 1;
constexpr std::size_t max_key_bytes = 2048;
constexpr std::size_t max_parameters = 16;

/// Takes each entry as it closes, so a cut loses only those behind it.
class Reader final : public Json::json_sax_t {
 public:
  explicit Reader(std::string_view text) {
    text = text.substr(0, max_tuning_cache_bytes);
    Json::sax_parse(text.begin(), text.end(), this);
  }

  /// Wherever among the file's keys it stands.
  std::optional<double> version() const { return m_version; }
  TuningCache take() { return m_version == format_version ? std::move(m_cache) : TuningCache{}; }

  bool number_integer(Json::number_integer_t value) override { return number(value); }
  bool number_unsigned(Json::number_unsigned_t value) override { return number(value); }
  bool number_float(Json::number_float_t, const std::string&) override { return spoil(); }
  bool null() override { return spoil(); }
  bool boolean(bool) override { return spoil(); }
  bool string(std::string&) override { return spoil(); }
  bool binary(Json::binary_t&) override { return spoil(); }

  bool key(std::string& text) override {
    m_keys[m_depth] = text.size() <= max_key_bytes ? text : "";
    return true;
  }

  bool start_object(std::size_t) override {
    if (!descend()) return false;
    if (m_depth == in_entry) {
      m_choice.clear();
      m_sound = m_keys[in_file] == "entries" && !m_keys[in_entries].empty();
    }
    return true;
  }
  bool end_object() override {
    if (m_depth-- == in_entry && m_sound) m_cache[m_keys[in_entries]] = m_choice;
    return true;
  }
  bool start_array(std::size_t) override { return descend(); }
  bool end_array() override {
    --m_depth;
    return true;
  }

  bool parse_error(std::size_t, const std::string&, const Json::exception&) override {
    return false;
  }

 private:
  enum Depth { in_file = 1, in_entries, in_entry, too_deep = 8 };

  template <class Integer>
  bool number(Integer value) {
    if (m_depth == in_file && m_keys[in_file] == version_key) m_version = value;
    if (m_depth != in_entry || !std::in_range<int>(value) || m_keys[in_entry].empty() ||
        m_choice.size() == max_parameters) {
      return spoil();
    }
    m_choice[m_keys[in_entry]] = static_cast<int>(value);
    return true;
  }

  bool spoil() {
    m_sound = false;
    return true;
  }

  bool descend() {
    spoil();
    if (++m_depth == too_deep) return false;
    m_keys[m_depth].clear();
    return true;
  }

  int m_depth = 0;
  std::array<std::string, too_deep> m_keys;  // the latest at each depth
  std::optional<double> m_version;
  bool m_sound = false;
  CachedChoice m_choice;
  TuningCache m_cache;
};

std::string dump(const Json& value) {
  return value.dump(-1, ' ', false, Json::error_handler_t::replace);
}

/// How the text that any version writes starts, up to its number.
std::string opening() { return "{\"" + std::string(version_key) + "\":"; }

/// The first characters, without a byte-order mark, white space and the zeros that a crash can
/// leave.
std::string start_of(std::string_view text) {
  constexpr std::string_view byte_order_mark = "\xef\xbb\xbf";
  if (text.starts_with(byte_order_mark)) text.remove_prefix(byte_order_mark.size());
  constexpr std::size_t enough = 64;
  std::string start;
  for (std::size_t i = 0; i < text.size() && start.size() < enough; ++i) {
    if (text[i] != '\0' && std::isspace(static_cast<unsigned char>(text[i])) == 0) start += text[i];
  }
  return start;
}

}  // namespace

TuningCache parse_tuning_cache(std::string_view text) { return Reader(text).take(); }

std::string tuning_cache_text(const TuningCache& cache) {
  std::string text = opening() + ' ' + std::to_string(format_version) + ", \"entries\": {";
  const char* separator = "\n";
  for (const auto& [key, choice] : cache) {
    text += std::exchange(separator, ",\n") + dump(key) + ": " + dump(choice);
  }
  return text + "\n}}\n";
}

bool is_tuning_cache(std::string_view text) {
  const std::string start = start_of(text);
  if (start.empty()) return text.size() < max_tuning_cache_bytes;
  return start.starts_with(opening()) || opening().starts_with(start) || Reader(text).version();
}

bool has_newer_format(std::string_view text) { return Reader(text).version() > format_version; }

}  // namespace quarkos::detail
