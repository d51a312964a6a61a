#include <cstdint>
#include <optional>

#include <quarkos/md/ensemble_options.hpp>

#include "md/history_lines.hpp"

namespace {

using namespace quarkos;

/// What `parse` takes must outlive a rewrite. Anything else must be an Error.
template <class Parse, class Write>
void check(std::string_view text, const Parse& parse, const Write& write) {
  std::string written;
  try {
    written = write(parse(text));
  } catch (const Error&) {
    return;
  }
  detail::require(write(parse(written)) == written, "writing and parsing changed ", written);
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::string_view text(reinterpret_cast<const char*>(data), size);
  check(text, parse_options, options_text);
  check(
      text, [](std::string_view line) { return detail::take_history(line, 1).front(); },
      detail::history_line);
  return 0;
}
