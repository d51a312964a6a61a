#include <quarkos/gauge/detail/phases.hpp>

#include <algorithm>

namespace quarkos::detail {
namespace {

/// Even, like the lattice's extents, so that η sums to zero.
Coords corner_of(const Lattice& lattice) {
  Coords extents = lattice.extents();
  for (int& extent : extents.values) extent = std::min(extent, 4);
  return extents;
}

}  // namespace

Domain<true> phase_sample(const Lattice& lattice) {
  const Geometry& geometry = lattice.geometry();
  Box sample{{}, corner_of(lattice) - geometry.origin};
  for (int axis = 0; axis < 4; ++axis) {
    sample.upper[axis] = std::clamp(sample.upper[axis], 0, geometry.local_extents[axis]);
  }
  return {lattice, {.box = sample, .tasks = 3}};
}

Phases phases_from(const Lattice& lattice,
                   const std::vector<std::array<std::complex<double>, 2>>& sums) {
  // Staggered signs in any convention or gauge negate a link of every plaquette, which leaves a
  // mean of 1/2 at the most.
  const double least = 0.75 * static_cast<double>(corner_of(lattice).product());
  const auto aligned = [&](int which) {
    return std::ranges::all_of(sums, [&](const auto& sum) { return std::abs(sum[which]) > least; });
  };
  return aligned(0) ? Phases::absent : aligned(1) ? Phases::present : Phases::unclear;
}

template Phases phases_in(const Kokkos::DefaultExecutionSpace&, const LinkField<double>&);
template Phases phases_in(const Kokkos::DefaultExecutionSpace&, const LinkField<float>&);

void require_phases(const char* call, Phases found) {
  require(found != Phases::absent, call,
          ": the links lack the staggered phases, or have them twice; put them on once, with "
          "apply_conventions into a field that declares them");
}

void require_declared_phases(const char* call, Phases found, const FieldBase& links) {
  const bool declared = links.conventions().staggered_phases;
  require(
      !declared || found != Phases::absent, call,
      ": the field declares staggered phases, but its links lack them, which gives wrong signs "
      "and singular links; put them on with apply_conventions, or use a field that declares none");
  require(declared || found != Phases::present, call,
          ": the links contain staggered phases, but their field does not declare them; load them "
          "into one that does");
}

}  // namespace quarkos::detail
