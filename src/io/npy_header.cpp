#include "io/npy_header.hpp"

#include "io/field_payload.hpp"

namespace quarkos {

detail::Payload detail::read_npy_header(const Lattice& lattice, const std::filesystem::path& path,
                                        Content wanted) {
  return read_header(communicator_of(lattice), path,
                     [=](std::istream& file) { return Header{parse_npy(file, wanted)}; })
      .payload;
}

template <detail::StackedKind Kind>
std::optional<int> npy_leading_extent(const Lattice& lattice, const std::filesystem::path& path) {
  return detail::on_file("read_npy", path, [&] {
    const auto payload = detail::read_npy_header(lattice, path, detail::content_of<Kind>);
    detail::require_extents(lattice, payload);
    return payload.has_leading_axis ? std::optional(static_cast<int>(payload.arrays))
                                    : std::nullopt;
  });
}
template std::optional<int> npy_leading_extent<kind::Vectors>(const Lattice&,
                                                              const std::filesystem::path&);
template std::optional<int> npy_leading_extent<kind::Spinors>(const Lattice&,
                                                              const std::filesystem::path&);

}  // namespace quarkos
