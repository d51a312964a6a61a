#pragma once

#include <functional>

namespace quarkos::perf {

/// What a rank hands to MPI.
struct Traffic {
  double messages = 0;
  double bytes = 0;
  double collectives = 0;
};

/// The halo messages, reductions and broadcasts of `step`, as MPI's profiling interface sees them.
Traffic traffic_of(const std::function<void()>& step);

}  // namespace quarkos::perf
