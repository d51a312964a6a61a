#pragma once

#include <cstdint>

#include <quarkos/md/integrator.hpp>

namespace quarkos {

struct HmcOptions {
  /// Of a trajectory.
  double length = 1;
  /// With a trajectory's number, it fixes all of that trajectory's random numbers.
  std::uint64_t seed = 1;
};

enum class Accept {
  metropolis,  ///< with the probability min(1, exp(−ΔH))
  always,      ///< for warming up: far from equilibrium, nearly all would be rejected
};

struct TrajectoryReport {
  double delta_h;
  bool accepted;
};

/// A plan for hybrid Monte Carlo. It keeps nothing from one trajectory to the next, so a run that
/// resumes from saved links has the bits of an unbroken one, on any rank grid. All calls are
/// collective.
///
/// `Real` is double or float: the precision of the forces, and of the links between trajectories.
/// Within one, links, momenta and ΔH are in double.
template <class Real, class Space = Kokkos::DefaultExecutionSpace>
class Hmc {
  static_assert(DoubleOrFloat<Real>, "quarkos: this plan computes in double or float");

 public:
  using Links = LinkField<Real, Space>;

  Hmc(const ExecutionSpace<Space>& exec, const Lattice& lattice, TimeScales<Real, Space> scales,
      const HmcOptions& options = {});

  /// Reunitarises a copy of the links, draws momenta, refreshes the terms, integrates, and decides.
  /// The links must be in SU(3), without phases. They change only if the trajectory is accepted.
  TrajectoryReport run_trajectory(const Links& links, std::uint64_t number,
                                  Accept accept = Accept::metropolis);

 private:
  /// H, term by term: its differences keep more digits that way.
  std::vector<double> energies();

  ExecutionSpace<Space> m_exec;
  TimeScales<double, Space> m_scales;
  HmcOptions m_options;
  LinkField<double, Space> m_proposal;
  MomentumField<double, Space> m_momentum;
};

}  // namespace quarkos
