#pragma once

#include <quarkos/io/npy.hpp>

#include "io/shared_file.hpp"

namespace quarkos::detail {

template <class Kind>
constexpr Content content_of = Kind::directed                        ? Content::matrices
                               : std::is_same_v<Kind, kind::Vectors> ? Content::vector
                                                                     : Content::spinor;

Payload read_npy_header(const Lattice& lattice, const std::filesystem::path& path, Content wanted);

}  // namespace quarkos::detail
