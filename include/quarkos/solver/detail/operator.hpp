#pragma once

/// \file
/// An operator as the compiled solver sees it.

#include <functional>
#include <limits>

#include <quarkos/field/field.hpp>

namespace quarkos::detail {

/// The precisions of a solution and of the iteration that the solvers are compiled for.
template <class Real, class Sloppy>
concept SolverPrecisions = DoubleOrFloat<Real> && AnyOf<Sloppy, Real, float, Half>;

/// About the relative error of an operator in that precision.
template <class Precision>
inline constexpr double accuracy_of = std::numeric_limits<Precision>::epsilon();
template <>
inline constexpr double accuracy_of<Half> = 0x1p-17;

template <class F>
struct Operator {
  /// out = A in
  std::function<void(const F& out, const F& in, const typename F::memory_type& spare)> apply;
  double accuracy;
  /// The library's own get `spare` memory for one more field like those, and write all of both. A
  /// user's gets none, and may leave sites of `out` at zero.
  bool built_in;
  /// The components that make one source, or 0 if all do.
  int coupled_components;
};

}  // namespace quarkos::detail
