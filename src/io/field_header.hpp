#pragma once

/// \file
/// The steps around a file that do not depend on the type of its field.

#include <quarkos/io/gauge_file.hpp>
#include <quarkos/io/modes_file.hpp>
#include <quarkos/io/npy.hpp>

#include "io/shared_file.hpp"

namespace quarkos::detail {

template <class Kind>
constexpr Content content_of = Kind::directed                        ? Content::matrices
                               : std::is_same_v<Kind, kind::Vectors> ? Content::vector
                                                                     : Content::spinor;

inline Extents widened(const Coords& x) { return {x[0], x[1], x[2], x[3]}; }

GaugeFileInfo info_of(const Header& header, ChecksumState if_stored);

ModesFileInfo modes_info_of(const Header& header);

/// These are collective, and refuse a file for another lattice.
Payload read_npy_header(const Lattice& lattice, const std::filesystem::path& path, Content wanted);
Header read_modes_header(const Lattice& lattice, const std::filesystem::path& path, Content wanted);
Header header_for(const Lattice& lattice, const std::filesystem::path& path,
                  const ReadOptions& options);

void require_plain_gauge_field(const FieldBase& links);

void require_as_stated(const char* key, const std::optional<double>& stated, double measured,
                       double tolerance);

}  // namespace quarkos::detail
