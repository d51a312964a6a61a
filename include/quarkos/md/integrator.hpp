#pragma once

#include <memory>
#include <vector>

#include <quarkos/md/scheme.hpp>
#include <quarkos/md/term.hpp>

namespace quarkos {

/// Terms whose forces are added equally often.
template <class Real, class Space = Kokkos::DefaultExecutionSpace>
struct TimeScale {
  std::vector<std::shared_ptr<ActionTerm<Real, Space>>> terms;
  /// In a trajectory for the first scale, and for any other in each drift of the scale before it.
  int steps = 1;
  Scheme scheme = Scheme::omelyan;
};

/// From the coarsest to the finest.
template <class Real, class Space = Kokkos::DefaultExecutionSpace>
using TimeScales = std::vector<TimeScale<Real, Space>>;

/// Moves links and momenta through the time `length`, or back if it is negative. Kicks that meet
/// are merged, so a step costs one force with leapfrog and 3G1F, two with Omelyan's scheme and
/// three with the force gradient. Collective.
template <DoubleOrFloat Real, class Space>
void integrate(const ExecutionSpace<Space>& exec, const LinkField<Real, Space>& links,
               const MomentumField<Real, Space>& momentum, const TimeScales<Real, Space>& scales,
               double length);

}  // namespace quarkos
