#pragma once

/// \file
/// The independent systems of equations in a field, and the steps that all solvers take on them.

#include <cmath>
#include <functional>
#include <vector>

#include "solver/algebra.hpp"
#include "solver/attempt.hpp"

namespace quarkos::detail {

/// out = A in
template <class F>
using Operator = std::function<void(const F& out, const F& in)>;

/// A staggered field has one system in each component, and a Wilson-type field one in all.
template <class F>
std::vector<Part> systems_of(const F& field, Parity parity) {
  if (std::is_same_v<typename F::kind_type, kind::Spinors>)
    return {{parity, 0, field.components()}};
  std::vector<Part> parts(field.components());
  for (int c = 0; c < field.components(); ++c) parts[c] = {parity, c, 1};
  return parts;
}

inline Part whole(const FieldBase& field, Parity parity) { return {parity, 0, field.components()}; }
inline Part whole(const FieldBase& field) { return whole(field, field.parity()); }

template <class Exec, class F>
std::vector<double> norms(const Exec& exec, const F& field, Parity parity) {
  std::vector<BinnedSum> sums;
  for (const Part& part : systems_of(field, parity))
    sums.push_back(norm2_in_double(exec, part, field));
  std::vector<double> values = totals(field.lattice(), std::move(sums));
  for (double& value : values) value = std::sqrt(value);
  return values;
}

/// Refuses a source whose residuals' squares would vanish, as it would seem solved at once.
template <class Exec, class F>
std::vector<double> source_norms(const char* call, const Exec& exec, const F& b, Parity parity) {
  constexpr double least = 1e-120;
  std::vector<double> values = norms(exec, b, parity);
  for (const double norm : values) {
    require(!(0 < norm && norm < least), call, ": a source's norm is below ", least,
            "; scale it up");
  }
  return values;
}

/// Zeroes the solutions that have no guess, and those of zero sources, which no iteration would
/// reach.
template <class Exec, class F>
void clear_solutions(const Exec& exec, const F& x, Parity parity,
                     const std::vector<double>& source_norms, bool use_guess) {
  const std::vector<Part> parts = systems_of(x, parity);
  for (std::size_t i = 0; i < parts.size(); ++i) {
    if (!use_guess || source_norms[i] == 0) set_to_zero(exec, parts[i], x);
  }
}

/// Solves M x = b on all sites by defect correction. `correct(r, references, tolerance)` replaces r
/// by an e for which ‖r − M e‖ is about `tolerance` times each reference. One round suffices,
/// unless rounding leaves the true residual a little too large.
template <class Exec, class F, class Correct>
SolverReport solve_by_correction(const Exec& exec, Attempt& attempt, const Operator<F>& matrix,
                                 const F& x, const F& b, const F& r, const Correct& correct) {
  const SolverOptions& options = attempt.options();
  const std::vector<double> references = source_norms(attempt.call(), exec, b, Parity::both);
  clear_solutions(exec, x, Parity::both, references, options.use_guess);
  double before = HUGE_VAL;
  for (int round = 0;; ++round) {
    const bool from_zero = round == 0 && !options.use_guess;
    if (!from_zero) matrix(r, x);
    combine(exec, whole(r), r, from_zero ? 0 : -1, r, 1, b);
    std::vector<double> residuals = from_zero ? references : norms(exec, r, Parity::both);
    for (std::size_t i = 0; i < residuals.size(); ++i) {
      if (references[i] != 0) residuals[i] /= references[i];
    }
    const double worst = largest(residuals);
    if (worst <= attempt.tolerance() || !(worst < before) || attempt.gave_up())
      return attempt.finish(residuals);
    before = round == 0 ? worst : worst / 2;
    correct(r, references, round == 0 ? attempt.tolerance() : attempt.tolerance() / 2);
    combine(exec, whole(x), x, 1, x, 1, r);
  }
}

}  // namespace quarkos::detail
