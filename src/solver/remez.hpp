#pragma once

/// \file
/// Remez's algorithm for the rational function with the least largest relative error.

#include <cmath>
#include <functional>
#include <limits>
#include <optional>
#include <vector>

#include "quarkos/solver/rational.hpp"

namespace quarkos::remez {

using Real = long double;

/// Errors below this are lost in the rounding of a double.
inline constexpr Real double_rounding = 1e-16L;

/// The function to fit. A *position* from 0 to 1 names a point of the range, evenly in the
/// logarithm of the distance to the nearest singularity: a good fit's error swings evenly in it.
class Target {
 public:
  struct Factor {
    Real shift;
    Real power;
  };

  /// Π (x + shift)^power, with the shifts in rising order.
  Target(std::vector<Factor> factors, FitRange range);

  Real log(double x) const;
  Real operator()(double x) const { return std::exp(log(x)); }
  double point(double position) const;

  const std::vector<Factor>& factors() const { return factors_; }
  FitRange range() const { return range_; }
  /// The distance from the range to the nearest singularity.
  double gap() const { return gap_; }
  /// The length of the range in the logarithm of that distance.
  double span() const { return span_; }

 private:
  std::vector<Factor> factors_;
  FitRange range_;
  double gap_;
  double span_;
};

/// The largest |curve(x)| on the range, for a curve that swings about once between two `knots`.
/// It is infinite if the curve is not finite.
Real largest_size(const Target& f, const std::function<Real(double)>& curve,
                  const std::vector<double>& knots = {});

/// Σ weight · value / (x − node) over Σ weight / (x − node). Unlike coefficients or partial
/// fractions, this barycentric form stays well conditioned at any order.
struct Fit {
  struct Term {
    Real node;
    Real weight;
    Real value;
  };

  std::vector<Term> terms;
  /// The 2 · order + 2 positions at which the relative error is ± `level` by turns.
  std::vector<double> reference;
  /// No fit of this order has a smaller largest error (de la Vallée Poussin).
  Real level = 0;
  /// The largest error less the level, over level · (1 − level): even r = 0 has the error 1.
  Real excess = std::numeric_limits<Real>::infinity();

  int order() const { return static_cast<int>(terms.size()) - 1; }
  Real operator()(double x) const;
};

/// Appends a nearly best fit of the next order that has one, beginning with 0. False if there is
/// none up to `highest_order`, or the last fit has reached `double_rounding`.
bool raise_order(const Target& f, std::vector<Fit>& fits, int highest_order);

/// The best fit, from a nearly best one.
Fit polish(const Target& f, const Fit& fit);

/// The b of the fit's poles at x = −b in rising order, if all are real and outside the range.
std::optional<std::vector<double>> real_poles(const Target& f, const Fit& fit);

/// r(x) with the roundings carried along, because the terms can cancel to many digits.
Real evaluate(const Rational& r, double x);

/// The partial fractions with these `poles` that are nearest to the fit. Their `error` is not set.
Rational partial_fractions(const Target& f, const Fit& fit, const std::vector<double>& poles);

}  // namespace quarkos::remez
