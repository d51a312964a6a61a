#pragma once

#include <quarkos/field/field.hpp>

namespace quarkos::milc {

/// The root mean square of |b − (shift − D²) x| / |x| over the sites that x holds, with the links
/// last announced. A site with x = 0 counts as 1. Compiled for double and float.
template <class Real>
double site_residual(const VectorField<Real>& x, const VectorField<Real>& b, double shift);

}  // namespace quarkos::milc
