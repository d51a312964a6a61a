#pragma once

#include <vector>

#include <quarkos/solver/control.hpp>
#include <quarkos/solver/detail/operator.hpp>

#include "solver/algebra.hpp"

namespace quarkos::detail {

/// (A + shift) x = b on the sites of `parity`, for each system and each source in b.
template <class High, class Low>
struct Problem {
  Operator<High> matrix;
  Operator<Low> sloppy_matrix;
  /// With their tolerances set.
  std::vector<Shifted<High>> systems;
  High b;
  Parity parity;
  /// The norm that the residuals of each source are relative to.
  std::vector<double> references = {};
  bool starts_from_zero = true;

  bool is_one_source() const {
    return matrix.coupled_components == 0 || b.parity_5d() != Parity::both;
  }
  Slots slots() const {
    return {parity, is_one_source() ? b.components() : matrix.coupled_components};
  }
  int sources() const { return b.components() / slots().size; }

  /// Of a field with so many slots.
  FieldOptions shape(int width) const {
    return {.parity = parity,
            .components = is_one_source() ? b.options().components : width * slots().size,
            .parity_5d = b.parity_5d()};
  }
};

/// Refuses a source whose residuals' squares would vanish, as it would seem solved at once.
template <class Exec, class F>
std::vector<double> source_norms(const char* call, const Exec& exec, const Slots& slots,
                                 const F& b) {
  constexpr double least = 1e-120;
  std::vector<double> values = norms(exec, slots, b);
  for (const double norm : values) {
    require(!(0 < norm && norm < least), call, ": a source's norm is below ", least,
            "; scale it up");
  }
  return values;
}

/// Zeroes the solutions that have no guess, and those of zero sources, which no iteration would
/// reach.
template <class Exec, class F>
void clear_solutions(const Exec& exec, const Slots& slots, const F& x,
                     const std::vector<double>& source_norms, bool use_guess) {
  if (!use_guess) return combine(exec, {slots.parity, x.components()}, 0, x, 0, 0, x, 0);
  for (int source = 0; source < std::ssize(source_norms); ++source) {
    if (source_norms[source] == 0) combine(exec, slots, 0, x, source, 0, x, source);
  }
}

}  // namespace quarkos::detail
