#pragma once

#include <quarkos/base/require.hpp>
#include <quarkos/gauge/unitary.hpp>

namespace quarkos {

/// Collective.
inline void require_bare_su3(const char* call, const Kokkos::DefaultExecutionSpace& exec,
                             const LinkField<double>& links) {
  require(links.conventions() == LinkConventions{}, call,
          ": the links declare phases, signs or scales; take them off with apply_conventions");
  const double distance = distance_from_su3(exec, links);
  require(distance <= default_su3_tolerance, call, ": a link is ", distance,
          " from SU(3); pass links without phases");
}

}  // namespace quarkos
