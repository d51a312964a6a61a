#pragma once

/// \file
/// From the options to a lattice, and from a lattice to the report.

#include <quarkos/lattice/lattice.hpp>

#include "command_line.hpp"
#include "exec.hpp"
#include "report.hpp"

namespace quarkos::cli {

inline Four four_of(const Coords& x) { return {x[0], x[1], x[2], x[3]}; }
inline Coords coords_of(const Four& x) { return {x[0], x[1], x[2], x[3]}; }

inline Lattice make_lattice(const Coords& extents, const CommonOptions& common) {
  return {
      extents,
      MPI_COMM_WORLD,
      {.grid = coords_of(common.grid), .context = common.context, .transport = common.transport}};
}

inline std::string name_of(FilePrecision precision) {
  return precision == FilePrecision::float32 ? "single" : "double";
}

/// Where and how a command computed.
inline Report describe_run(const Lattice& lattice, const CommonOptions& common) {
  return {{"extents", four_of(lattice.extents())},
          {"grid", four_of(lattice.grid())},
          {"backend", Exec::name()},
          {"precision",
           common.half ? "half" : name_of(common.precision.value_or(FilePrecision::float64))}};
}

}  // namespace quarkos::cli
