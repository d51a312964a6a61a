#pragma once

#include <cstdint>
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
  /// 1e-8 and 1e-10 in double, and 1e-4 and 1e-5 in single.
  std::optional<double> force_tolerance = {};
  std::optional<double> action_tolerance = {};
  int max_iterations = SolverOptions{}.max_iterations;
};

/// Four degenerate flavours of HISQ quarks: S = φ†(4m² − D²)⁻¹φ, with a pseudofermion φ on the even
/// sites. Solves start from zero, which keeps trajectories reversible, and throw NotConverged if
/// they miss their tolerance. All calls are collective. `Real` is double or float.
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

 private:
  using Vector = VectorField<Real, Space>;

  void set_links(const Links& links);
  /// Leaves (4m² − D²)⁻¹φ on the even sites of the work vector.
  void solve(const char* call, const Links& links, std::optional<double> tolerance);

  ExecutionSpace<Space> m_exec;
  HisqTermOptions m_options;
  Hisq<Real, Space> m_hisq;
  Vector m_pseudofermion;
  Vector m_work;
  typename Hisq<Real, Space>::Terms m_force_terms;
  // These two are made from the first links.
  std::optional<StaggeredDslash<Real, Space>> m_dslash;
  std::optional<StaggeredSolver<Real, Real, Space>> m_solver;
};

}  // namespace quarkos
