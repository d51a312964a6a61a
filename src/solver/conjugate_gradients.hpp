#pragma once

#include <quarkos/solver/conjugate_gradients.hpp>

#include "solver/solves.hpp"

namespace quarkos {

template <class F, class SloppyF>
struct ConjugateGradients<F, SloppyF>::State {
  detail::Solves<F, SloppyF> solves;
  detail::Operator<F> matrix;
  detail::Operator<SloppyF> sloppy;
  std::optional<detail::AnyModes<F>> modes = {};
};

template <class F, class SloppyF>
ConjugateGradients<F, SloppyF>::ConjugateGradients(const Exec& exec, const Lattice& lattice,
                                                   const detail::Operator<F>& a,
                                                   const detail::Operator<SloppyF>& sloppy)
    : m_state(std::make_unique<State>(State{{exec, lattice}, a, sloppy})) {
  detail::require(a.coupled_components == sloppy.coupled_components,
                  "ConjugateGradients: only one of the two operators couples its components");
}

template <class F, class SloppyF>
ConjugateGradients<F, SloppyF>::ConjugateGradients(ConjugateGradients&&) noexcept = default;
template <class F, class SloppyF>
ConjugateGradients<F, SloppyF>& ConjugateGradients<F, SloppyF>::operator=(
    ConjugateGradients&&) noexcept = default;
template <class F, class SloppyF>
ConjugateGradients<F, SloppyF>::~ConjugateGradients() = default;

template <class F, class SloppyF>
SolverReport ConjugateGradients<F, SloppyF>::solve_shifted(const std::vector<Shifted<F>>& systems,
                                                           const F& b,
                                                           const SolverOptions& options) {
  return m_state->solves.solve(
      "ConjugateGradients",
      {m_state->matrix, m_state->sloppy, systems, b, b.parity(), m_state->modes}, options);
}

template <class F, class SloppyF>
void ConjugateGradients<F, SloppyF>::deflate(const detail::AnyModes<F>& modes) {
  m_state->modes = modes;
}

template <class F, class SloppyF>
void ConjugateGradients<F, SloppyF>::forget_modes() {
  m_state->modes.reset();
}

}  // namespace quarkos
