#pragma once

/// \file
/// The lowest eigenpairs of an operator, which the solvers deflate with.

#include <variant>

#include <quarkos/field/copy.hpp>
#include <quarkos/solver/eigenvalues.hpp>

namespace quarkos {

/// Orthonormal eigenvectors, and their numbers. A copy shares the vectors.
template <class F>
struct Modes : Eigenvalues {
  /// A component for each mode, or as many as one source has if the operator couples them.
  F vectors;
};

/// A copy in half the memory, which deflates about as well and more quickly. Collective.
template <class Kind, class Space>
Modes<Field<Kind, float, Space>> in_single(const ExecutionSpace<Space>& exec,
                                           const Modes<Field<Kind, double, Space>>& modes) {
  const auto vectors = detail::make_collectively<Field<Kind, float, Space>>(
      exec, modes.vectors.lattice(), modes.vectors.options());
  copy(exec, vectors, modes.vectors);
  return {detail::after_rounding(modes), vectors};
}

namespace detail {

/// Modes that a solver on fields like `F` can deflate with.
template <class F, class Kind = typename F::kind_type, class Space = typename F::execution_space>
using AnyModes = std::variant<Modes<Field<Kind, double, Space>>, Modes<Field<Kind, float, Space>>>;

}  // namespace detail
}  // namespace quarkos
