#pragma once

#include <functional>
#include <memory>

#include <quarkos/gauge/action.hpp>
#include <quarkos/md/ensemble_options.hpp>
#include <quarkos/md/history.hpp>

namespace quarkos::detail {

GaugeCouplings couplings_of(const EnsembleOptions& options);

/// Takes links through the trajectory of that number, with so many steps. It leaves the time unset.
using Chain =
    std::function<TrajectoryRecord(const LinkField<double>& links, int number, int steps)>;

/// For completed options. `key` and `watch` are the seed and the watch of HmcOptions. Collective.
Chain make_chain(const Kokkos::DefaultExecutionSpace& exec, const Lattice& lattice,
                 const EnsembleOptions& options, std::uint64_t key,
                 const std::function<void()>& watch);

}  // namespace quarkos::detail
