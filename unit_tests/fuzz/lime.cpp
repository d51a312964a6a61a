#include "fuzz/header_properties.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using quarkos::detail::Extents;
  for (const auto& given : {std::optional<Extents>(), std::optional(Extents{2, 1, 1, 1})}) {
    quarkos::test::check_parser(
        [&](std::istream& file) { return quarkos::detail::parse_lime(file, given); }, {data, size});
  }
  return 0;
}
