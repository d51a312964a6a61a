#pragma once

#include <complex>

#include <quarkos/field/field.hpp>

namespace quarkos {

/// The mean of tr / 3 of the product of the links that wind once around `axis`, in its positive
/// sense. Phases, signs and scales that the field's conventions declare are taken out. It is taken
/// in double, with the same bits on any rank grid. Collective.
template <DoubleOrFloat Real, class Space>
std::complex<double> polyakov_loop(const ExecutionSpace<Space>& exec,
                                   const LinkField<Real, Space>& links, Axis axis = Axis::t);

}  // namespace quarkos
