#pragma once

#include <cstdint>
#include <optional>

#include <quarkos/field/field.hpp>

namespace quarkos {

/// One term S of the action that molecular dynamics runs in. Derive from it to add your own.
///
/// All ranks make the same calls. A term works on the execution-space instance of its integrator.
template <class Real, class Space = Kokkos::DefaultExecutionSpace>
class ActionTerm {
 public:
  using Links = LinkField<Real, Space>;
  using Momentum = MomentumField<Real, Space>;

  ActionTerm() = default;
  ActionTerm(const ActionTerm&) = delete;
  ActionTerm& operator=(const ActionTerm&) = delete;
  virtual ~ActionTerm() = default;

  /// Draws the term's own fields, if it has any, at the start of a trajectory. For a run to resume
  /// to the same bits, all that the term keeps must follow from these two arguments.
  virtual void refresh(const Links& /*links*/, std::uint64_t /*seed*/) {}

  /// S at the links of the last refresh, if that found it in passing. It saves a call of action().
  virtual std::optional<double> refreshed_action() const { return {}; }

  /// S, the same on all ranks.
  virtual double action(const Links& links) = 0;

  /// momentum += step × P, where dS(e^{hA} U)/dh = Σ tr(A P).
  virtual void add_force(const Momentum& momentum, const Links& links, double step) = 0;

  /// What Hmc<float> calls in place of refresh() and action(). It keeps its links in double, and
  /// `rounded` are the same in `Real`. A term in single precision overrides both, for the accept
  /// test to have double's accuracy.
  virtual void refresh_in_double(const LinkField<double, Space>& /*links*/, const Links& rounded,
                                 std::uint64_t seed) {
    refresh(rounded, seed);
  }
  virtual double action_in_double(const LinkField<double, Space>& /*links*/, const Links& rounded) {
    return action(rounded);
  }
};

}  // namespace quarkos
