#pragma once

#include <cmath>

#include <quarkos/md/integrator.hpp>

namespace quarkos::detail {

template <class Real, class Space>
void check(const char* call, const TimeScales<Real, Space>& scales, double length) {
  require(std::isfinite(length), call, ": the length is ", length, " but must be finite");
  require(!scales.empty(), call, ": there is no time scale; give at least one");
  for (const TimeScale<Real, Space>& scale : scales) {
    require(scale.steps >= 1, call, ": a time scale has ", scale.steps,
            " steps but needs at least 1");
    for (const auto& term : scale.terms)
      require(term != nullptr, call, ": a term is a null pointer");
  }
}

}  // namespace quarkos::detail
