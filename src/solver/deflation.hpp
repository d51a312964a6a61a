#pragma once

/// \file
/// What a solver must know of modes before it deflates with them.

#include <cmath>
#include <optional>
#include <string>

#include <quarkos/solver/modes.hpp>

#include "solver/algebra.hpp"
#include "solver/shelf.hpp"

namespace quarkos::detail {

template <class... Fs>
const FieldBase& vectors_of(const std::variant<Modes<Fs>...>& modes) {
  return std::visit([](const auto& each) -> const FieldBase& { return each.vectors; }, modes);
}

template <class... Fs>
const Eigenvalues& numbers_of(const std::variant<Modes<Fs>...>& modes) {
  return std::visit([](const auto& each) -> const Eigenvalues& { return each; }, modes);
}

/// The fall of a residual after which it is deflated again. Modes are off by an angle of about
/// their residual over the last eigenvalue, and leave that share of the true ones. It must go while
/// it is still small, or the search direction would be spoilt. The errors of the operator that
/// iterates turn the modes too, but far less than their size suggests, as they are rough.
inline double fall_between_deflations(const Eigenvalues& numbers, double accuracy) {
  const double error =
      100 * std::ranges::max(numbers.residuals) + 2 * accuracy * numbers.operator_norm;
  return error / std::max(numbers.eigenvalues.back(), error);
}

/// Why the modes are not those of the operator, if they are not. Any change of its links shows in
/// the equation of the last mode. `one` is the shape of a source. Collective.
template <class High>
std::optional<std::string> misfit_of(const char* call, const typename High::execution_space& exec,
                                     const Lattice& lattice, const Operator<High>& matrix,
                                     const FieldOptions& one, const AnyModes<High>& modes) {
  const Eigenvalues& numbers = numbers_of(modes);
  const auto count = static_cast<int>(numbers.eigenvalues.size());
  const Scratch scratch(exec, lattice);
  const std::size_t bytes = 3 * scratch.template size_of_field<High>(one);
  auto frame = scratch.lend(bytes);
  Shelf shelf(exec, lattice, {frame.template take<std::byte>(bytes), bytes});
  const auto v = shelf.template zeros<High>(one);
  const auto image = shelf.template zeros<High>(one);
  const Slots slots = whole(v);
  collectively(lattice, [&] {
    require_sites(call, lattice, vectors_of(modes), one.parity);
    require(count > 0 && std::ssize(numbers.residuals) == count &&
                vectors_of(modes).components() == count * slots.size,
            call, ": the modes have ", count, " eigenvalues, ", numbers.residuals.size(),
            " residuals and ", vectors_of(modes).components(), " components, and a source has ",
            slots.size);
  });
  std::visit([&](const auto& each) { combine(exec, slots, 0, v, 0, 1, each.vectors, count - 1); },
             modes);
  matrix.apply(image, v, shelf.spare_for(matrix, one));
  combine(exec, 1, image, -numbers.eigenvalues.back(), v);
  const double residual = norms(exec, slots, image)[0];

  // Another build's links differ by its roundings.
  const double rounding = std::max(16 * matrix.accuracy, 1e-12) * numbers.operator_norm;
  if (residual <= 2 * numbers.residuals.back() + rounding) return std::nullopt;
  return concatenate(call, ": the modes", numbers.origin.empty() ? "" : " of " + numbers.origin,
                     " are not this operator's, as the last has a residual of ", residual,
                     " and had ", numbers.residuals.back(),
                     "; other links, or another gauge, Naik epsilon or boundary, need their own");
}

}  // namespace quarkos::detail
