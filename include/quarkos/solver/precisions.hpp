#pragma once

#include <quarkos/field/format.hpp>

namespace quarkos::detail {

/// The precisions of a solution and of the iteration that the solvers are compiled for.
template <class Real, class Sloppy>
concept SolverPrecisions = DoubleOrFloat<Real> && AnyOf<Sloppy, Real, float, Half>;

}  // namespace quarkos::detail
