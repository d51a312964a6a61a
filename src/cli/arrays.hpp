#pragma once

#include <cmath>

#include <quarkos/field/copy.hpp>
#include <quarkos/field/reduce.hpp>
#include <quarkos/io/npy.hpp>

#include "commands.hpp"

namespace quarkos::cli {

/// The vectors or spinors of a .npy file, unless they hold NaN or `Precision` cannot hold them.
template <class Kind, class Precision>
Field<Kind, Precision, Exec> read_array(const Exec& exec, const Lattice& lattice,
                                        const std::string& path, const FieldOptions& options) {
  const Field<Kind, double, Exec> as_stored(exec, lattice, options);
  read_npy(exec, as_stored, path);
  const double square = norm2(exec, as_stored);
  if (!std::isfinite(square))
    throw Error(path + ": the array holds NaN, infinity or numbers too large to square");
  Field<Kind, Precision, Exec> field(exec, lattice, options);
  copy(exec, field, as_stored);
  if (!(std::fabs(norm2(exec, field) - square) <= 1e-3 * square)) {
    throw Error(path + ": the array's numbers are too small or too large for this precision");
  }
  return field;
}

}  // namespace quarkos::cli
