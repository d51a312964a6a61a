#include "fuzz/header_properties.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  quarkos::test::check_parser(quarkos::detail::parse_openqcd, {data, size});
  return 0;
}
