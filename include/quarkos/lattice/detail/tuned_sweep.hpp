#pragma once

#include <quarkos/lattice/detail/fold.hpp>
#include <quarkos/lattice/detail/traversal.hpp>
#include <quarkos/runtime/detail/launch.hpp>

namespace quarkos::detail {

/// Adds the local extents and the split axes.
void add_to_key(Tuning& tuning, const Lattice& lattice);

/// Calls `run` with the tiles of `sweep` and the teams that the tuner finds fastest.
void run_tuned_sweep(const Instance& instance, const Lattice& lattice, const char* name,
                     Tuning tuning, const Sweep& sweep, const Fold& fold, const TeamLimits& limits,
                     FunctionRef<void(const Sweep&, const TeamShape&)> run);

}  // namespace quarkos::detail
