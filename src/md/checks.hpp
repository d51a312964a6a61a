#pragma once

#include <cmath>

#include <quarkos/md/integrator.hpp>

#include "md/scheme_table.hpp"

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
    const SchemeTable& table = table_of(scale.scheme);
    require(scale.steps % table.period == 0, call, ": ", table.name, " has ", scale.steps,
            " steps but needs a multiple of ", table.period);
    if (table.scales == 1) continue;
    const auto* next = &scale + 1;
    const TimeScale<Real, Space> usual;
    require(&scale != &scales.back() && next->steps == usual.steps && next->scheme == usual.scheme,
            call, ": ", table.name,
            " places the kicks of the next time scale too; give one, without steps or a scheme");
  }
}

}  // namespace quarkos::detail
