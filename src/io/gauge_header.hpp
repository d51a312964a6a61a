#pragma once

/// \file
/// The steps around a gauge file that do not depend on the type of its field.

#include <quarkos/io/gauge_file.hpp>

#include "io/shared_file.hpp"

namespace quarkos::detail {

GaugeFileInfo info_of(const Header& header, ChecksumState if_stored);

Header header_for(const Lattice& lattice, const std::filesystem::path& path,
                  const ReadOptions& options);

void require_plain_gauge_field(const FieldBase& links);

void require_as_stated(const char* key, const std::optional<double>& stated, double measured,
                       double tolerance);

}  // namespace quarkos::detail
