#pragma once

#include <cmath>
#include <cstdint>

#include <quarkos/gauge/observables.hpp>

namespace quarkos {

/// A seed that also differs from one configuration to the next, so that work on each has its own
/// random numbers. The links count to seven digits of their means, which every build agrees on.
/// Collective.
template <DoubleOrFloat Real, class Space>
std::uint64_t seed_for(const ExecutionSpace<Space>& exec, const LinkField<Real, Space>& links,
                       std::uint64_t seed) {
  constexpr std::uint64_t golden_ratio = 0x9E3779B97F4A7C15;
  const auto [spatial, temporal, trace] = measure_gauge(exec, links);
  std::uint64_t origin = 0;
  for (const double mean : {spatial, temporal, trace})
    origin = (origin + std::llround(1e7 * (1 - mean))) * golden_ratio;
  return seed ^ origin;
}

}  // namespace quarkos
