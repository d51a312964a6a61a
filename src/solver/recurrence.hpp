#pragma once

/// \file
/// The numbers that steer conjugate gradients. They follow from global sums alone, so all ranks
/// decide alike.
///
/// A leader is a system whose direction p goes through the operator. Its followers have the same
/// source and larger shifts. Their residuals are multiples ζ r of its own, for as long as rounding
/// allows. One that rounding stops far short of its tolerance is left behind, and leads later. A
/// leader rests while it seems done, and is deserted once its last follower has gone and some were
/// left behind.

#include <cfloat>
#include <cmath>
#include <optional>
#include <vector>

#include <quarkos/base/kokkos.hpp>
#include <quarkos/solver/control.hpp>

namespace quarkos::detail {

/// One shift of one source. The iteration's vectors are `scale` times the true ones.
struct System {
  int solution;
  int source;
  double shift;
  double scale;
  double reference;  ///< the scaled norm that residuals are relative to
  double tolerance;
  double residual = HUGE_VAL;  ///< the last true one
  bool settled = false;        ///< whether it has converged or failed

  double target() const { return tolerance * reference; }
};

/// A power of two for a source of that norm, which keeps the squares of its residuals within a
/// float's range. It is at most `limit`, and so is its inverse.
double scale_for(double norm, double limit);

/// y += length p, and then p = ζ r + turn p. It does nothing if ζ is 0.
struct Step {
  double length = 0;
  double zeta = 0;
  double turn = 0;
};

/// Of the direction p, its image q, and the residual r.
struct Products {
  static constexpr int size = 5;
  double pp, pq, qq, pr, qr;

  KOKKOS_FORCEINLINE_FUNCTION static Products at(const double* list) {
    return {list[0], list[1], list[2], list[3], list[4]};
  }

  /// With q + shift p for q.
  KOKKOS_FORCEINLINE_FUNCTION Products shifted(double shift) const {
    const double new_pq = pq + shift * pp;
    return {pp, new_pq, qq + shift * (pq + new_pq), pr, qr + shift * pr};
  }

  /// It goes to the least error along p, and the next p is conjugate to this one, whatever an
  /// update has done to r. There is none for an operator that is not positive.
  KOKKOS_FORCEINLINE_FUNCTION Step step() const {
    if (!(pq > 0 && std::fabs(qq) <= DBL_MAX)) return {};
    const double length = pr / pq;
    const double turn = (length * qq - qr) / pq;
    return {length, 1, turn < 0 ? 0 : turn};
  }
};

/// How far a correction has moved, which its rounding errors grow with.
struct Travel {
  double pp = 0;
  double distance = 0;
};

struct Follower {
  System* system;
  bool lingers;  ///< whether it follows beyond its target, until it is lost in rounding
  Step step = {};
  double zeta = 1;
  double ratio = 1;  ///< of ζ to the one before
  Travel travel = {};
  bool active = true;
  bool holds_leader = true;  ///< as it is short of its target
};

class Leader {
 public:
  /// `accuracy` is that of the operator that iterates, and `rounding` that of its arithmetic.
  /// The residual falls by no more than the factor `longest_fall` between two updates.
  Leader(System& system, std::vector<Follower> followers, double accuracy, double rounding,
         double longest_fall);

  System& system() const { return *m_system; }
  const std::vector<Follower>& followers() const { return m_followers; }
  const Step& step() const { return m_step; }

  /// Finds the next steps, which do nothing if it `rests`. The products are without the shift.
  void advance(const Products& products);

  /// Whether it waits for an update, as it seems to be done.
  bool rests() const { return m_rests; }
  /// Whether rounding would soon spoil its residual.
  bool needs_update() const;
  /// Whether its followers have fallen behind and will need much work, which it had better share.
  bool is_deserted() const;
  double relative_estimate() const;

  /// Takes the squares of the true residual and of its distance from r. Gives whether the direction
  /// must start afresh from that residual.
  bool take_true_residual(double rr, double drift);
  std::optional<NotConverged::Cause> failure() const { return m_failure; }

 private:
  void advance_followers(const Step& before, double rr_before);
  void release_followers();
  bool has_followers() const;
  /// The error that rounding is expected to have left in a residual.
  double error_of(double shift, const Travel& travel) const;

  System* m_system;
  std::vector<Follower> m_followers;
  double m_accuracy;
  double m_rounding;
  double m_longest_fall;

  Step m_step;
  Step m_last_taken{1, 1, 0};
  double m_rr = 0;
  bool m_rr_is_true = false;
  bool m_rests = false;
  bool m_restarts = true;
  bool m_left_followers_behind = false;

  double m_peak_rr = 0;  // since the last update
  Travel m_travel;       // likewise
  double m_operator_norm = 0;
  std::optional<double> m_error_for_distance;  // as the last update found it

  double m_least_true_rr = HUGE_VAL;
  int m_setbacks = 0;
  std::optional<NotConverged::Cause> m_failure;
};

}  // namespace quarkos::detail
