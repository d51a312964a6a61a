#include "quarkos/solver/rational.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>
#include <optional>
#include <utility>

#include "quarkos/base/error.hpp"
#include "solver/remez.hpp"

namespace quarkos {
namespace {

using detail::require;
using remez::Fit;
using remez::Real;
using remez::Target;

constexpr std::size_t max_factors = 64;
/// The bound on f, its factors' bases and their inverses. It keeps residues within a double.
constexpr double max_size = 1e100;
/// A fit with this error is as good as doubles allow, whatever its order.
constexpr double few_roundings = 1e-15;

Rational with_error(const Target& f, Rational r, const std::vector<double>& knots = {}) {
  const auto error = [&](double x) { return remez::evaluate(r, x) / f(x) - 1; };
  r.error = static_cast<double>(remez::largest_size(f, error, knots));
  return r;
}

/// Checks the arguments, and merges the factors of equal mass.
Target make_target(const char* call, const std::vector<MassPower>& factors, FitRange range) {
  const auto [lowest, highest] = range;
  require(!factors.empty() && factors.size() <= max_factors, call, ": there are ", factors.size(),
          " factors; give from 1 to ", max_factors);
  require(0 <= lowest && lowest < highest && highest <= max_size, call, ": the range is ", lowest,
          " to ", highest, "; give one with 0 <= lowest < highest <= ", max_size);
  std::map<Real, Real> powers;
  for (const auto& [mass, power] : factors) {
    const Real shift = 4 * Real{mass} * mass;
    require(shift <= max_size && std::isfinite(power), call, ": a factor has the mass ", mass,
            " and the power ", power, "; give finite numbers, with 4 mass^2 <= ", max_size);
    require(lowest + shift >= 1 / max_size, call, ": x + 4 mass^2 vanishes at x = ", lowest,
            " for the mass ", mass, "; raise the mass or the start of the range");
    powers[shift] += power;
  }
  std::vector<Target::Factor> merged;
  for (const auto& [shift, power] : powers)
    if (power != 0) merged.push_back({shift, power});
  Target f(std::move(merged), range);
  const Real log_size = remez::largest_size(f, [&](double x) { return f.log(x); });
  require(log_size <= std::log(max_size), call, ": |ln f| reaches ", log_size,
          " on the range; give smaller powers, so that f and 1/f stay below ", max_size);
  return f;
}

/// The larger of the degrees of f's numerator and denominator, if f is rational.
std::optional<int> rational_degree(const Target& f) {
  Real zeros = 0;
  Real poles = 0;
  for (const auto& [shift, power] : f.factors()) {
    // Powers such as three times 1/3 miss a whole number by their rounding.
    if (std::abs(power - std::round(power)) > few_roundings) return std::nullopt;
    (power > 0 ? zeros : poles) += std::abs(std::round(power));
  }
  return static_cast<int>(std::min<Real>(std::max(zeros, poles), max_rational_order + 1));
}

/// The partial fractions of a rational f, if its poles are simple and it stays finite for large x.
std::optional<Rational> exact_fractions(const Target& f) {
  Rational r;
  Real growth = 0;
  for (const auto& [shift, power] : f.factors()) {
    growth += std::round(power);
    if (std::round(power) < -1) return std::nullopt;
    if (std::round(power) > -1) continue;
    Real residue = 1;
    for (const Target::Factor& other : f.factors())
      if (other.shift != shift) residue *= std::pow(other.shift - shift, std::round(other.power));
    r.residues.push_back(static_cast<double>(residue));
    r.poles.push_back(static_cast<double>(shift));
  }
  if (growth > 0) return std::nullopt;
  r.constant = growth == 0 ? 1 : 0;
  return with_error(f, std::move(r));
}

/// The best fit of this one's order as partial fractions, if it has them.
std::optional<Rational> best_fractions(const Target& f, const Fit& fit) {
  const Fit best = remez::polish(f, fit);
  const auto poles = remez::real_poles(f, best);
  if (!poles) return std::nullopt;
  return with_error(f, remez::partial_fractions(f, best, *poles), best.reference);
}

/// The most accurate of `known` and the fits. With rounding it need not be the highest order.
Rational most_accurate(const Target& f, const std::vector<Fit>& fits,
                       const std::optional<Rational>& known) {
  Rational best = known.value_or(Rational{.error = std::numeric_limits<double>::infinity()});
  for (auto fit = fits.rbegin(); fit != fits.rend() && fit->level < best.error; ++fit)
    if (auto r = best_fractions(f, *fit); r && r->error < best.error) best = std::move(*r);
  return best;
}

}  // namespace

double Rational::operator()(double x) const {
  return static_cast<double>(remez::evaluate(*this, x));
}

Rational fit_rational(const std::vector<MassPower>& factors, FitRange range, int order) {
  require(1 <= order && order <= max_rational_order, "fit_rational: the order is ", order,
          "; give one from 1 to ", max_rational_order);
  const Target f = make_target("fit_rational", factors, range);
  const int degree = rational_degree(f).value_or(max_rational_order + 1);
  const auto exact = degree <= order ? exact_fractions(f) : std::nullopt;
  if (exact && exact->error <= few_roundings) return *exact;

  std::vector<Fit> fits;
  while (remez::raise_order(f, fits, std::min(order, degree - 1))) continue;
  const auto last = fits.empty() ? std::nullopt : best_fractions(f, fits.back());
  const bool reached = !fits.empty() && fits.back().order() == order;
  // Fewer poles will do only if rounding, and not the search, keeps more from being better.
  const bool rounded = exact || (last && last->error > 2 * fits.back().level);
  const bool lacks_poles = degree <= order || (!fits.empty() && !last);
  if (last && !exact) fits.pop_back();
  Rational best = most_accurate(f, fits, exact ? exact : last);
  require(best.error <= few_roundings || (best.error < 1 && ((last && reached) || rounded)),
          "fit_rational: at order ", order,
          lacks_poles ? " the best fit has no real, simple and finite poles"
                      : " the search finds no best fit",
          "; try another (order ", best.poles.size(), " has the error ", best.error,
          "), or fit smaller powers one by one");
  return best;
}

Rational fit_rational_within(const std::vector<MassPower>& factors, FitRange range, double error) {
  require(0 < error && error < 1, "fit_rational_within: the error is ", error,
          "; give one between 0 and 1");
  const Target f = make_target("fit_rational_within", factors, range);
  const int degree = rational_degree(f).value_or(max_rational_order + 1);
  const auto exact = degree <= max_rational_order ? exact_fractions(f) : std::nullopt;
  if (exact && exact->error <= error) return *exact;

  std::vector<Fit> fits;
  while (remez::raise_order(f, fits, degree - 1)) {
    if (fits.back().level > error) continue;
    const auto r = best_fractions(f, fits.back());
    if (r && r->error <= error) return *r;
    // Rounding has taken over, and more poles only cancel more.
    if (r && fits.back().level < error / 1000) break;
  }
  const Rational best = most_accurate(f, fits, exact);
  detail::fail("fit_rational_within: no fit with real poles reaches the error ", error,
               "; the least is ", best.error, " at order ", best.poles.size(),
               ": allow that, narrow the range, or fit smaller powers one by one");
}

}  // namespace quarkos
