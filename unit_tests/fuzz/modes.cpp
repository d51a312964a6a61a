#include <sstream>

#include "io/modes_header.hpp"

/// What the parser takes must lie in the file, and outlive a rewrite. Anything else must be an
/// Error.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace quarkos::detail;
  const auto parse = [](const std::string& bytes) {
    std::istringstream file(bytes);
    return parse_modes(file, Content::vector);
  };
  const auto rewritten = [](const Header& header) {
    const Frame frame = modes_frame(header.payload, numbers_in(header));
    return frame.before + std::string(header.payload.bytes(), '\0') + frame.after;
  };
  Header header;
  try {
    header = parse({data, data + size});
  } catch (const quarkos::Error&) {
    return 0;
  }
  require(std::cmp_less(header.payload.offset + header.payload.bytes(), size),
          "the vectors lie beyond the file");
  const std::string file = rewritten(header);
  require(rewritten(parse(file)) == file, "writing and parsing changed ", file);
  return 0;
}
