#include "fuzz/header_properties.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using quarkos::detail::Content;
  for (const Content wanted : {Content::matrices, Content::vector, Content::spinor}) {
    quarkos::test::check_parser(
        [=](std::istream& file) { return quarkos::detail::Header{parse_npy(file, wanted)}; },
        {data, size});
  }
  return 0;
}
