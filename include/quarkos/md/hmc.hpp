#pragma once

#include <cstdint>
#include <functional>

#include <quarkos/field/copy.hpp>
#include <quarkos/md/integrator.hpp>

namespace quarkos {

struct HmcOptions {
  /// Of a trajectory.
  double length = 1;
  /// With a trajectory's number, it fixes all of that trajectory's random numbers.
  std::uint64_t seed = 1;
  /// Called before each use of a term. If it throws on all ranks, the trajectory is dropped.
  std::function<void()> watch = {};
};

enum class Accept {
  metropolis,  ///< with the probability min(1, exp(−ΔH))
  always,      ///< for warming up: far from equilibrium, nearly all would be rejected
};

struct TrajectoryReport {
  double delta_h;
  bool accepted;
};

/// What all ranks throw when a trajectory's ΔH is NaN or infinite.
class EnergyNotFinite : public Error {
 public:
  using Error::Error;
};

namespace detail {
template <class Real, class Space>
class DrivenTerm;
}

/// A plan for hybrid Monte Carlo. It keeps nothing from one trajectory to the next, so a run that
/// resumes from saved links has the bits of an unbroken one, on any rank grid. All calls are
/// collective.
///
/// `Real` is double or float: the precision of the forces. Within a trajectory, links, momenta and
/// ΔH are in double.
template <class Real, class Space = Kokkos::DefaultExecutionSpace>
class Hmc {
  static_assert(DoubleOrFloat<Real>, "quarkos: this plan computes in double or float");

 public:
  using Links = LinkField<Real, Space>;

  Hmc(const ExecutionSpace<Space>& exec, const Lattice& lattice, TimeScales<Real, Space> scales,
      const HmcOptions& options = {});

  /// Reunitarises a copy of the links, draws momenta, refreshes the terms, integrates, and decides.
  /// The links must be in SU(3), without phases. They change only if the trajectory is accepted.
  template <DoubleOrFloat Kept>
  TrajectoryReport run_trajectory(const LinkField<Kept, Space>& links, std::uint64_t number,
                                  Accept accept = Accept::metropolis) {
    check(links, number, accept);
    copy(m_exec, m_proposal, links);
    const TrajectoryReport report = run_proposal(number, accept);
    if (report.accepted) copy(m_exec, links, m_proposal);
    return report;
  }

  /// Of the first time scale, from the next trajectory on.
  void set_steps(int steps);

  /// The size of each term's first force in the last trajectory, in the order of the time scales:
  /// the root of the mean of −tr P² over the links.
  std::vector<double> forces() const;

 private:
  void check(const FieldBase& links, std::uint64_t number, Accept accept) const;
  TrajectoryReport run_proposal(std::uint64_t number, Accept accept);

  ExecutionSpace<Space> m_exec;
  std::vector<std::shared_ptr<detail::DrivenTerm<Real, Space>>> m_terms;
  /// Of those terms.
  TimeScales<double, Space> m_scales;
  HmcOptions m_options;
  LinkField<double, Space> m_proposal;
  MomentumField<double, Space> m_momentum;
};

}  // namespace quarkos
