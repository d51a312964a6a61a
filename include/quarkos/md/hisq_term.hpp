#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include <quarkos/hisq/hisq.hpp>
#include <quarkos/md/determinant.hpp>
#include <quarkos/md/term.hpp>
#include <quarkos/solver/staggered.hpp>

namespace quarkos {

struct HisqTermOptions {
  /// Short for `determinants` with four flavours of this mass and ε.
  double mass = 0;
  double naik_epsilon = 0;
  TimeBoundary time_boundary = TimeBoundary::antiperiodic;
  ProjectionOptions projection = {};
  /// Relative residuals. The accept step corrects a loose force, but not a loose action. By default
  /// 1e-8 for the force, or 1e-4 in single precision, and 1e-10 for the action and the heat bath.
  std::optional<double> force_tolerance = {};
  std::optional<double> action_tolerance = {};
  int max_iterations = SolverOptions{}.max_iterations;
  /// As from split_determinant().
  std::vector<Determinant> determinants = {};
  /// The largest relative errors of the rational functions. The force's is by default its
  /// tolerance.
  std::optional<double> force_fit_error = {};
  double action_fit_error = 1e-11;
  /// They hold for −D² from 0 to this, by default default_spectrum_bound() of the largest ε.
  std::optional<double> spectrum_bound = {};
};

/// 32 for the usual ε. The eigenvalues of −D² reach 21.8 on unit links, and about 28 on random
/// ones.
double default_spectrum_bound(double naik_epsilon);

/// HISQ sea quarks. Each field of a determinant det f has S = φ† f^(−1/fields) φ, with a
/// pseudofermion φ on the even sites. A call smears once, and makes at most one force call.
///
/// Solves start from zero, which keeps trajectories reversible, and throw NotConverged if they miss
/// their tolerance. The heat bath and the action throw if the spectrum passes its bound. All calls
/// are collective. `Real` is double or float, and is the precision of the force alone.
template <class Real, class Space = Kokkos::DefaultExecutionSpace>
class HisqTerm : public ActionTerm<Real, Space> {
 public:
  using Links = LinkField<Real, Space>;
  using Momentum = MomentumField<Real, Space>;

  HisqTerm(const ExecutionSpace<Space>& exec, const Lattice& lattice,
           const HisqTermOptions& options);
  ~HisqTerm() override;

  /// Draws each φ with the weight exp(−S). The other calls need it first.
  void refresh(const Links& links, std::uint64_t seed) override;
  std::optional<double> refreshed_action() const override;
  double action(const Links& links) override;
  void add_force(const Momentum& momentum, const Links& links, double step) override;

  void refresh_in_double(const LinkField<double, Space>& links, const Links& rounded,
                         std::uint64_t seed) override;
  double action_in_double(const LinkField<double, Space>& links, const Links& rounded) override;

  /// Of each determinant's solves, from the start of the last refresh.
  std::vector<std::int64_t> iterations() const;

  /// The size of each determinant's force, as in Hmc::forces(). It makes a force call for each.
  std::vector<double> forces(const LinkField<double, Space>& links);

 private:
  class Sea;
  std::unique_ptr<Sea> m_sea;
};

}  // namespace quarkos
