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

/// The view() of any field in double, or a part of it.
using Numbers = VectorField<double>::view_type;

/// For a field that holds both parities.
Numbers of_parity(const Numbers& numbers, Parity parity);
Numbers as_one_component(const Numbers& numbers);

/// Each component's largest size on any rank, with infinity for NaN. Collective.
std::vector<double> largest_numbers(const Exec& exec, const Numbers& numbers);

/// Multiplies each component by 2 to the power of its exponent.
void scale(const Exec& exec, const Numbers& numbers, const std::vector<int>& exponents);

/// Brings each component's largest number between 1 and 2, and gives the exponents that undo it.
/// Collective.
std::vector<int> normalize(const Exec& exec, const Numbers& numbers);

/// scale(), unless double cannot hold a component's largest number. Collective.
void scale_back(const Exec& exec, const Numbers& numbers, const std::vector<int>& exponents,
                const std::string& name);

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
