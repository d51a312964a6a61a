#pragma once

#include <vector>

#include <quarkos/solver/control.hpp>
#include <quarkos/solver/detail/operator.hpp>
#include <quarkos/solver/modes.hpp>

#include "solver/algebra.hpp"

namespace quarkos::detail {

/// How fields hold any number of an operator's sources, on the sites of `parity`.
class Packing {
 public:
  /// `coupled_components` is the operator's, and `like` holds whole sources.
  Packing(int coupled_components, const FieldBase& like, Parity parity)
      : m_is_one_source(coupled_components == 0 || like.parity_5d() != Parity::both),
        m_slots{parity, m_is_one_source ? like.components() : coupled_components},
        m_one{.parity = parity,
              .components = m_is_one_source ? like.options().components : m_slots.size,
              .parity_5d = like.parity_5d()} {}

  /// Whether a field can hold no more than one.
  bool is_one_source() const { return m_is_one_source; }
  const Slots& slots() const { return m_slots; }

  /// Of a field with so many slots.
  FieldOptions shape(int width) const {
    FieldOptions shape = m_one;
    if (!m_is_one_source) shape.components *= width;
    return shape;
  }

 private:
  bool m_is_one_source;
  Slots m_slots;
  FieldOptions m_one;
};

/// (A + shift) x = b on the sites of `parity`, for each system and each source in b.
template <class High, class Low>
struct Problem {
  Operator<High> matrix;
  Operator<Low> sloppy_matrix;
  /// With their tolerances set.
  std::vector<Shifted<High>> systems;
  High b;
  Parity parity;
  std::optional<AnyModes<High>> modes = {};
  /// The norm that the residuals of each source are relative to.
  std::vector<double> references = {};
  bool starts_from_zero = true;

  Packing packing() const { return {matrix.coupled_components, b, parity}; }
  Slots slots() const { return packing().slots(); }
  int sources() const { return b.components() / slots().size; }
  FieldOptions shape(int width) const { return packing().shape(width); }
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
