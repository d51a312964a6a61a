#pragma once

#include <quarkos/solver/staggered.hpp>

#include "solver/deflation.hpp"

namespace quarkos::detail {

/// misfit_of() for −D² on the modes' parity. Collective.
template <class Vector>
std::optional<std::string> misfit_of(const char* call, const StaggeredCalls<Vector>& dslash,
                                     const AnyModes<Vector>& modes) {
  const Parity parity = vectors_of(modes).parity();
  require_one_parity(call, dslash.lattice, parity);
  return misfit_of(call, dslash.exec, dslash.lattice, dslash.minus_square(), {.parity = parity},
                   modes);
}

}  // namespace quarkos::detail
