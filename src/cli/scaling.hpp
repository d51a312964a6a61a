#pragma once

/// \file
/// The commands' problems are homogeneous. So each is solved for numbers near 1, which suit every
/// precision, and its result is scaled back in double. Powers of two change no digit.

#include <cmath>
#include <limits>
#include <string>
#include <type_traits>
#include <vector>

#include <quarkos/field/copy.hpp>

#include "exec.hpp"

namespace quarkos::cli {

/// Below any other exponent, and below any sum of a few.
inline constexpr int exponent_of_zero = -(1 << 20);

inline int exponent_of(double number) {
  return number == 0 ? exponent_of_zero : std::ilogb(number);
}

/// 0 for a factor that the library would refuse as too small for `Real`. Beside a term near 1 it
/// is far below rounding.
template <class Real>
double unless_negligible(double factor) {
  using Limits = std::numeric_limits<Real>;
  return std::fabs(factor) < Limits::min() / Limits::epsilon() ? 0 : factor;
}

/// `number` × 2^exponent. Throws, with `name` in the text, if double cannot hold that.
double scaled_back(double number, int exponent, const std::string& name);

/// Whether each component of a field has an exponent of its own, or all share one.
enum class Components { apart, together };

/// Brings the largest number between 1 and 2, and gives the exponents that undo it. Collective.
template <class Kind>
std::vector<int> normalize(const Exec& exec, const Field<Kind, double>& field,
                           Components components = Components::together,
                           Parity parity = Parity::both);

/// Multiplies each component by 2 to the power of its exponent, or all by the only one, unless
/// double cannot hold the largest number. Collective.
template <class Kind>
void scale_back(const Exec& exec, const Field<Kind, double>& field,
                const std::vector<int>& exponents, const std::string& name);

/// The field itself if it has that format already, and otherwise a copy.
template <class Format, class Kind, class From>
Field<Kind, Format> converted(const Exec& exec, const Field<Kind, From>& field) {
  if constexpr (std::is_same_v<Format, From>) {
    return field;
  } else {
    Field<Kind, Format> result(exec, field.lattice(), field.options());
    copy(exec, result, field);
    exec.fence();  // the caller may drop the field
    return result;
  }
}

/// Each field goes as soon as it has its copy.
template <class Format, class Kind, class From>
std::vector<Field<Kind, Format>> converted(const Exec& exec,
                                           std::vector<Field<Kind, From>> fields) {
  std::vector<Field<Kind, Format>> results;
  for (; !fields.empty(); fields.pop_back()) {
    results.insert(results.begin(), converted<Format>(exec, fields.back()));
  }
  return results;
}

}  // namespace quarkos::cli
