#pragma once

/// \file
/// A file of modes is a .npy array of the sites that they hold, followed by a line of JSON.

#include <quarkos/solver/eigenvalues.hpp>

#include "io/formats.hpp"

namespace quarkos::detail {

/// The line comes back as the metadata's `record_xml`, which numbers_in() then takes.
Header parse_modes(std::istream& file, Content wanted);
Eigenvalues numbers_in(const Header& header);

/// Refuses numbers that parse_modes() would.
Frame modes_frame(const Payload& payload, const Eigenvalues& numbers);

}  // namespace quarkos::detail
