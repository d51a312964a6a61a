#include "fuzz/header_properties.hpp"

// Through the detection of the format, which that fuzzes too.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  quarkos::test::check_parser(
      [](std::istream& file) { return quarkos::detail::parse_gauge_header(file); }, {data, size});
  return 0;
}
