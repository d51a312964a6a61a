#include "solver/recurrence.hpp"

#include <algorithm>
#include <utility>

namespace quarkos::detail {
namespace {

using Cause = NotConverged::Cause;

/// An update is due when the residual has fallen so far, and its error has grown to that share.
constexpr double least_fall = 0.1;
constexpr double largest_error = 0.05;
/// Updates in a row that may find no real gain before the iteration counts as stalled.
constexpr int most_setbacks = 10;
/// So it does if the true residual rises so far above its least.
constexpr double hopeless_rise = 1e3;
/// A residual that is this many times its estimate has lost touch with the direction.
constexpr double largest_drift = 2;
/// Roundings of the last square, within which the expansion of the next one says nothing.
constexpr double cancellation = 64;
/// A follower is left behind if its error is so many times its target, and its leader then joins it
/// unless it has less than that fall to go.
constexpr double far_behind = 10;
constexpr double nearly_done = 30;

double square(double number) { return number * number; }

/// Whether an estimated residual meets its target beside an error, or is lost in that error.
bool is_low_enough(double rr, double target, double error) {
  constexpr double margin = 2;
  constexpr double lost = 0.3;
  return rr <= std::max(square(target) - square(margin * error), square(lost * error));
}

}  // namespace

double scale_for(double norm, double limit) {
  // Residuals only fall, so they start well above 1.
  constexpr int start = 16;
  if (!std::isnormal(norm)) return 1;
  const int most = std::ilogb(limit) - 1;
  return std::ldexp(1.0, std::clamp(start - std::ilogb(norm), -most, most));
}

Leader::Leader(System& system, std::vector<Follower> followers, double accuracy, double rounding,
               double longest_fall)
    : m_system(&system),
      m_followers(std::move(followers)),
      m_accuracy(accuracy),
      m_rounding(rounding),
      m_longest_fall(longest_fall) {}

void Leader::advance(const Products& products) {
  m_step = {};
  for (Follower& follower : m_followers) follower.step = {};
  if (m_rests) return;

  const double shift = m_system->shift;
  const Products shifted = products.shifted(shift);
  m_step = shifted.step();
  if (m_step.zeta == 0) {
    m_failure = Cause::not_finite;
    m_rests = true;
    return release_followers();
  }

  // The steps leave p†r equal to r†r. Expanding |r − length q|² saves a second sum.
  const double length = m_step.length;
  const double rr_before = std::exchange(m_rr_is_true, false) ? m_rr : products.pr;
  const double least_known = cancellation * m_rounding * std::fabs(rr_before);
  m_rr = std::max(rr_before - length * (2 * shifted.qr - length * shifted.qq), least_known);

  m_peak_rr = std::max(m_peak_rr, m_rr);
  m_operator_norm = std::max(m_operator_norm, std::sqrt(products.qq / products.pp));
  m_travel.distance += std::fabs(length) * std::sqrt(products.pp);
  advance_followers(std::exchange(m_last_taken, m_step), rr_before);

  m_restarts = m_rr == least_known || !(length > 0);
  if (m_restarts) release_followers();
  const double error = std::min(error_of(shift, m_travel), m_system->target());
  m_rests = m_restarts || (!has_followers() && is_low_enough(m_rr, m_system->target(), error));
}

void Leader::advance_followers(const Step& before, double rr_before) {
  if (!(m_step.length > 0)) return;
  for (Follower& follower : m_followers) {
    if (!follower.active) continue;
    // ζ is 1 / P(−excess) for the leader's residual polynomial P, so it follows P's three-term
    // recurrence.
    const double excess = follower.system->shift - m_system->shift;
    const double ratio =
        1 / (1 + m_step.length * (excess + before.turn / before.length * (1 - follower.ratio)));
    Travel& travel = follower.travel;
    travel.pp = square(follower.zeta) * rr_before +
                square(before.turn * square(follower.ratio)) * travel.pp;
    travel.distance += m_step.length * ratio * std::sqrt(travel.pp);
    follower.ratio = ratio;
    follower.zeta *= ratio;
    follower.step = {m_step.length * ratio, follower.zeta, m_step.turn * square(ratio)};

    const double error = error_of(follower.system->shift, travel);
    const double target = follower.system->target();
    const double rr = square(follower.zeta) * m_rr;
    follower.holds_leader &= !is_low_enough(rr, target, error);
    follower.active = follower.holds_leader || (follower.lingers && !is_low_enough(rr, 0, error));
    m_left_followers_behind |= !follower.active && error > far_behind * target;
  }
}

void Leader::release_followers() {
  for (Follower& follower : m_followers) follower.active = follower.holds_leader = false;
}

bool Leader::has_followers() const {
  return std::ranges::any_of(m_followers, &Follower::holds_leader);
}

double Leader::error_of(double shift, const Travel& travel) const {
  return travel.distance *
         (m_error_for_distance.value_or(m_accuracy * m_operator_norm) + m_rounding * shift);
}

bool Leader::needs_update() const {
  return !m_rests && m_rr < square(least_fall) * m_peak_rr &&
         (error_of(m_system->shift, m_travel) > largest_error * std::sqrt(m_rr) ||
          m_rr < square(m_longest_fall) * m_peak_rr);
}

bool Leader::is_deserted() const {
  return m_left_followers_behind && !has_followers() &&
         m_rr > square(nearly_done * m_system->target());
}

double Leader::relative_estimate() const { return std::sqrt(m_rr) / m_system->reference; }

bool Leader::take_true_residual(double rr, double drift) {
  const bool drifted = rr > square(largest_drift) * m_rr;
  const bool seemed_done = std::exchange(m_rests, false);
  // A short way says little, as the solution's own rounding is then most of the drift.
  if (m_rr < square(least_fall) * m_peak_rr)
    m_error_for_distance = std::sqrt(drift) / m_travel.distance;
  if ((drifted && m_travel.distance > 0) || !(rr > 0)) release_followers();
  m_travel = {};
  m_peak_rr = m_rr = rr;
  m_rr_is_true = true;
  m_system->residual = std::sqrt(rr) / m_system->reference;

  const bool converged = m_system->residual <= m_system->tolerance;
  if (!std::isfinite(rr)) {
    m_failure = Cause::not_finite;
  } else if (rr < m_least_true_rr / 2) {
    m_least_true_rr = rr;
    m_setbacks = 0;
  } else if (!converged && (drifted || seemed_done)) {
    if (++m_setbacks == most_setbacks || rr > square(hopeless_rise) * m_least_true_rr)
      m_failure = m_failure.value_or(Cause::stalled);
  }
  m_system->settled = m_failure || (converged && !has_followers());
  return std::exchange(m_restarts, false) || drifted;
}

}  // namespace quarkos::detail
