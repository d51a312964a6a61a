#pragma once

#include <cmath>

#include <quarkos/field/reduce.hpp>
#include <quarkos/io/npy.hpp>

#include "commands.hpp"

namespace quarkos::cli {

/// The vectors or spinors of a .npy file, unless one of them holds NaN or infinity.
template <class Kind>
Field<Kind, double, Exec> read_finite(const Exec& exec, const Lattice& lattice,
                                      const std::string& path, const FieldOptions& options) {
  Field<Kind, double, Exec> field(exec, lattice, options);
  read_npy(exec, field, path);
  if (!std::isfinite(norm2(exec, field))) {
    throw Error(path + ": the array holds NaN, infinity or numbers too large to square");
  }
  return field;
}

}  // namespace quarkos::cli
