#pragma once

/// \file
/// The two ways in which the solvers' calls use the iteration.

#include "solver/iteration.hpp"

namespace quarkos::detail {

inline void require_shift(const char* call, double shift) {
  require(shift >= 0 && std::isfinite(shift), call, ": the shift is ", shift,
          " but must be finite and not negative");
}

template <class F>
void require_system(const char* call, const Lattice& lattice, const F& x, const F& b,
                    Parity parity) {
  require_sites(call, lattice, x, parity);
  require_sites(call, lattice, b, parity);
  require_same_components(call, x, b);
  require(x.parity_5d() == b.parity_5d(), call, ": x and b must hold the same slices");
  require_distinct(call, x, b);
}

inline void require_whole_sources(const char* call, const FieldBase& b, int coupled_components) {
  require(coupled_components == 0 || b.components() % coupled_components == 0, call,
          ": a doublet needs both flavours, but the source has ", b.components(), " components");
}

/// What every solver plan holds.
template <class High, class Low>
class Solves {
  using Exec = typename High::execution_space;

 public:
  Solves(const Exec& exec, const Lattice& lattice)
      : m_exec(exec), m_lattice(lattice), m_scratch(exec, lattice) {}

  /// A part of an attempt. Gives the true relative residuals.
  std::vector<double> iterate(Attempt& attempt, const Problem<High, Low>& problem) const {
    return Iteration<High, Low>(m_exec, attempt, problem).run(m_scratch);
  }

  /// A whole call, for a problem as the user gave it.
  SolverReport solve(const char* call, Problem<High, Low> problem,
                     const SolverOptions& options) const {
    std::vector<double> parameters{static_cast<double>(problem.parity),
                                   static_cast<double>(problem.b.components())};
    for (const auto& system : problem.systems)
      parameters.insert(parameters.end(), {system.shift, system.tolerance.value_or(0)});
    collectively(m_lattice, [&] { check(call, problem, options); });
    Attempt attempt(call, m_lattice, options, default_tolerance<typename High::real_type>,
                    parameters);

    problem.references = source_norms(call, m_exec, problem.slots(), problem.b);
    problem.starts_from_zero = !options.use_guess;
    std::vector<double> tolerances;
    for (auto& system : problem.systems) {
      system.tolerance = system.tolerance.value_or(attempt.tolerance());
      tolerances.insert(tolerances.end(), problem.sources(), *system.tolerance);
      clear_solutions(m_exec, problem.slots(), system.x, problem.references, options.use_guess);
    }
    return attempt.finish(iterate(attempt, problem), tolerances, problem.sources());
  }

  /// Solves M x = b on all sites by defect correction, with `matrix(out, in)` for M.
  /// `correct(references, tolerance)` replaces r by an e for which ‖r − M e‖ is about `tolerance`
  /// times each reference. One round suffices, unless rounding leaves the true residual a little
  /// too large.
  template <class Matrix, class Correct>
  SolverReport solve_by_correction(Attempt& attempt, const Slots& slots, const Matrix& matrix,
                                   const High& x, const High& b, const High& r,
                                   const Correct& correct) const {
    const SolverOptions& options = attempt.options();
    const std::vector<double> references = source_norms(attempt.call(), m_exec, slots, b);
    clear_solutions(m_exec, slots, x, references, options.use_guess);
    double before = HUGE_VAL;
    for (int round = 0;; ++round) {
      const bool from_zero = round == 0 && !options.use_guess;
      if (!from_zero) matrix(r, x);
      combine(m_exec, from_zero ? 0 : -1, r, 1, b);
      std::vector<double> residuals = from_zero ? references : norms(m_exec, slots, r);
      for (std::size_t i = 0; i < residuals.size(); ++i) {
        if (references[i] != 0) residuals[i] /= references[i];
      }
      const double worst = largest(residuals);
      if (worst <= attempt.tolerance() || !(worst < before) || attempt.gave_up())
        return attempt.finish(residuals);
      before = round == 0 ? worst : worst / 2;
      correct(references, round == 0 ? attempt.tolerance() : attempt.tolerance() / 2);
      combine(m_exec, 1, x, 1, r);
    }
  }

 private:
  void check(const char* call, const Problem<High, Low>& problem,
             const SolverOptions& options) const {
    const auto& systems = problem.systems;
    require(!systems.empty(), call, ": there are no shifts; pass at least one");
    require_whole_sources(call, problem.b, problem.matrix.coupled_components);
    require(systems.size() == 1 || !options.use_guess, call,
            ": several shifts start from zero; solve for each alone to use a guess");
    for (const auto& system : systems) {
      require_shift(call, system.shift);
      require_system(call, m_lattice, system.x, problem.b, problem.parity);
      const double tolerance = system.tolerance.value_or(1);
      require(tolerance > 0 && std::isfinite(tolerance), call, ": a shift's tolerance is ",
              tolerance, " but must be positive");
      for (const auto* other = systems.data(); other != &system; ++other) {
        require(other->x.view().data() != system.x.view().data(), call,
                ": two shifts have one field for their solutions; give each its own");
      }
    }
  }

  Exec m_exec;
  Lattice m_lattice;
  Scratch<Exec> m_scratch;
};

}  // namespace quarkos::detail
