#pragma once

#include "solver/algebra.hpp"
#include "solver/dense.hpp"

namespace quarkos::detail {

/// The slots from `first` to below `end`.
struct Span {
  int first;
  int end;

  int size() const { return end - first; }
};

/// The slots of one field, as the columns of a tall matrix V. `F` is in double or float.
template <class F>
struct Basis {
  typename F::execution_space exec;
  F vectors;
  Slots slots;

  /// V† B, for these columns of V and the first `width` slots of `block`. Collective.
  Dense overlaps(Span columns, const F& block, int width) const;

  /// B = V C, for these columns of V and a slot of `block` for each column of C.
  void expand(const F& block, Span columns, const Dense& coefficients) const;
};

}  // namespace quarkos::detail
