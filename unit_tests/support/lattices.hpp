#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include <quarkos/lattice/lattice.hpp>

#include "support/plain.hpp"

namespace quarkos::test {

int world_size();

inline plain::Site site_of(const Coords& x) { return {x[0], x[1], x[2], x[3]}; }
inline Coords coords_of(const plain::Site& x) { return {x[0], x[1], x[2], x[3]}; }

/// The lattice on every grid that the ranks can form. One rank gives it without halos, with halos
/// along t, and with halos along all axes.
std::vector<Lattice> every_decomposition(const plain::Site& extents);

/// For each of the 15 sets of split axes that the ranks can have, one lattice. Axes that the ranks
/// leave whole have forced halos.
std::vector<Lattice> every_split(const plain::Site& extents);

/// The lattice with halos on all axes, by each transport that the machine has.
std::vector<Lattice> every_transport(const plain::Site& extents);

/// Extents, grid and split axes, for SCOPED_TRACE.
std::string describe(const Lattice& lattice);

/// The folder of sample configurations and reference arrays that $QUARKOS_DATA_DIR names.
std::optional<std::filesystem::path> data_folder();

/// Matches a callable that throws an Error whose text contains `part`.
inline auto refuses(const std::string& part) {
  return testing::ThrowsMessage<Error>(testing::HasSubstr(part));
}

}  // namespace quarkos::test

#define QUARKOS_SKIP_WITHOUT_DATA()                                                            \
  if (!quarkos::test::data_folder())                                                           \
  GTEST_SKIP() << "set QUARKOS_DATA_DIR to the folder of sample configurations and reference " \
                  "arrays"
