#pragma once

/// \file
/// Rational functions that stand in for powers of the staggered operator. The method and its limits
/// are in docs/rational-functions.md.

#include <vector>

namespace quarkos {

/// The factor (x + 4 mass²)^power of a function of x = −D².
struct MassPower {
  double mass;
  double power;

  friend bool operator==(const MassPower&, const MassPower&) = default;
};

/// The values of x for which a fit holds.
struct FitRange {
  double lowest;
  double highest;
};

/// constant + Σ residues[k] / (x + poles[k]), with the poles in rising order.
struct Rational {
  double constant = 0;
  std::vector<double> residues = {};
  std::vector<double> poles = {};
  /// The largest relative error on the range, of these numbers as they are rounded.
  double error = 0;

  /// The value at x, right to its rounding even if the terms cancel.
  double operator()(double x) const;
};

inline constexpr int max_rational_order = 48;

/// The fit of Π (x + 4 mass²)^power with `order` poles that has the least largest relative error.
/// It has fewer if those are exact, or if the rounding of doubles keeps more from being better.
/// Throws an Error if that fit's poles are not real and simple, or if it is not found.
Rational fit_rational(const std::vector<MassPower>& factors, FitRange range, int order);

/// The same with the fewest poles that reach `error`, which may be none. A rational function keeps
/// its own poles. If no fit reaches `error`, the Error that is thrown gives the least that one
/// does.
Rational fit_rational_within(const std::vector<MassPower>& factors, FitRange range, double error);

}  // namespace quarkos
