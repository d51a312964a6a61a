#pragma once

#include <cstdint>
#include <memory>
#include <optional>

#include <quarkos/hisq/hisq.hpp>
#include <quarkos/md/term.hpp>
#include <quarkos/solver/staggered.hpp>

namespace quarkos {

struct HisqTermOptions {
  double mass;
  double naik_epsilon = 0;
  TimeBoundary time_boundary = TimeBoundary::antiperiodic;
  ProjectionOptions projection = {};
  /// Relative residuals. The accept step corrects a loose force, but not a loose action. By default
  /// 1e-8 for the force, or 1e-4 in single precision, and 1e-10 for the action.
  std::optional<double> force_tolerance = {};
  std::optional<double> action_tolerance = {};
  int max_iterations = SolverOptions{}.max_iterations;
};

/// Four degenerate flavours of HISQ quarks: S = φ†(4m² − D²)⁻¹φ, with a pseudofermion φ on the even
/// sites. Solves start from zero, which keeps trajectories reversible, and throw NotConverged if
/// they miss their tolerance. All calls are collective. `Real` is double or float, and is the
/// precision of the force alone: φ and S are always computed in double.
template <class Real, class Space = Kokkos::DefaultExecutionSpace>
class HisqTerm : public ActionTerm<Real, Space> {
 public:
  using Links = LinkField<Real, Space>;
  using Momentum = MomentumField<Real, Space>;

  HisqTerm(const ExecutionSpace<Space>& exec, const Lattice& lattice,
           const HisqTermOptions& options);

  /// Draws φ with the weight exp(−S). The other two calls need it first.
  void refresh(const Links& links, std::uint64_t seed) override;
  double action(const Links& links) override;
  void add_force(const Momentum& momentum, const Links& links, double step) override;

  void refresh_in_double(const LinkField<double, Space>& links, const Links& rounded,
                         std::uint64_t seed) override;
  double action_in_double(const LinkField<double, Space>& links, const Links& rounded) override;

 private:
  template <class Precision>
  class Quarks;

  /// The same object in double.
  std::shared_ptr<Quarks<double>> m_for_action;
  std::shared_ptr<Quarks<Real>> m_for_force;
};

}  // namespace quarkos
