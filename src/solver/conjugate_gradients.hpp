#pragma once

#include <algorithm>
#include <limits>

#include "solver/systems.hpp"
#include "solver/workspace.hpp"

namespace quarkos::detail {

/// Conjugate gradients for a positive operator, on all of a field's systems in step.
///
/// The iteration runs on `Low` fields and collects a correction. A reliable update adds that to the
/// solution and replaces the residual by the true one, keeping the search direction. It comes when
/// the residual seems small enough, and in mixed precision also each time that it has fallen
/// tenfold.
template <class High, class Low>
class ConjugateGradients {
  using Exec = typename High::execution_space;
  /// Half precision would lose a correction's small steps.
  using Correction = Field<typename Low::kind_type, typename Low::real_type, Exec>;
  static constexpr bool mixed = !std::is_same_v<High, Low>;

 public:
  struct Problem {
    Operator<High> matrix;
    Operator<Low> sloppy_matrix;
    High x;
    High b;
    /// Of one parity, in four dimensions or in five.
    FieldOptions shape;
    /// The norms that each system's residual is relative to.
    std::vector<double> references;
    double tolerance;
    bool x_is_zero;
  };

  ConjugateGradients(const Exec& exec, const Lattice& lattice)
      : m_exec(exec),
        m_lattice(lattice),
        m_high(exec, lattice),
        m_low(exec, lattice),
        m_corrections(exec, lattice) {}

  /// Gives the true relative residuals.
  std::vector<double> solve(Attempt& attempt, const Problem& problem) {
    const Fields fields{m_high.get(0, problem.shape), m_low.get(0, problem.shape),
                        m_low.get(1, problem.shape), m_low.get(2, problem.shape),
                        m_corrections.get(0, problem.shape)};
    m_systems.clear();
    for (const Part& part : systems_of(fields.r, problem.shape.parity)) {
      const double reference = problem.references[m_systems.size()];
      m_systems.push_back(
          {part, unit_scale(reference), reference == 0 ? 1 : reference * unit_scale(reference)});
    }
    set_to_zero(m_exec, whole(fields.p), fields.p);
    set_to_zero(m_exec, whole(fields.y), fields.y);
    replace_residuals(attempt, problem, fields, problem.x_is_zero);

    while (std::ranges::any_of(m_systems, &System::active) && attempt.may_iterate()) {
      const bool update_is_due = iterate(attempt, problem, fields);
      if (!update_is_due && attempt.may_iterate()) {
        for_active([&](const System& s) {
          advance(m_exec, s.part, fields.y, s.step, fields.p, 1, fields.r, s.beta);
        });
        continue;
      }
      for_active([&](const System& s) {
        combine(m_exec, s.part, fields.y, 1, fields.y, s.step, fields.p);
        combine(m_exec, s.part, problem.x, 1, problem.x, 1 / s.scale, fields.y);
        set_to_zero(m_exec, s.part, fields.y);
      });
      attempt.count_reliable_update();
      replace_residuals(attempt, problem, fields, false);
    }
    return residuals();
  }

 private:
  /// The iteration's vectors and squared norms are multiplied by `scale`.
  struct System {
    Part part;
    double scale;
    double reference;
    bool active = true;
    double rr = 0;
    double previous_rr = 0;
    double peak_rr = 0;  ///< since the last update
    double least_true_rr = HUGE_VAL;
    int setbacks = 0;
    double step = 0;
    double beta = 0;

    double residual() const { return std::sqrt(rr) / reference; }
  };

  struct Fields {
    High true_r;
    Low r, p, q;
    Correction y;
  };

  template <class Visit>
  void for_active(const Visit& visit) {
    for (System& system : m_systems) {
      if (system.active) visit(system);
    }
  }

  /// Calls `use(system, values)` with the totals of the N sums that `measure(system)` gives.
  template <int N, class Measure, class Use>
  void reduce(const Measure& measure, const Use& use) {
    std::vector<BinnedSum> sums;
    for_active([&](const System& s) {
      std::ranges::copy(Sums<N>{measure(s)}.sums, std::back_inserter(sums));
    });
    const std::vector<double> values = totals(m_lattice, std::move(sums));
    const double* next = values.data();
    for_active([&](System& s) { use(s, std::exchange(next, next + N)); });
  }

  std::vector<double> residuals() const {
    std::vector<double> values(m_systems.size());
    std::ranges::transform(m_systems, values.begin(), &System::residual);
    return values;
  }

  /// Finds the step and moves the residual. Returns whether a reliable update is due.
  bool iterate(Attempt& attempt, const Problem& problem, const Fields& fields) {
    problem.sloppy_matrix(fields.q, fields.p);
    reduce<1>([&](const System& s) { return real_inner(m_exec, s.part, fields.p, fields.q); },
              [&](System& s, const double* pq) {
                const bool positive = *pq > 0 && std::isfinite(*pq);
                if (!positive) attempt.give_up(NotConverged::Cause::not_finite);
                s.step = positive ? s.rr / *pq : 0;
              });
    bool update_is_due = false;
    reduce<2>(
        [&](const System& s) { return lower_residual(m_exec, s.part, fields.r, s.step, fields.q); },
        [&](System& s, const double* sums) {
          s.previous_rr = std::exchange(s.rr, sums[0]);
          s.peak_rr = std::max(s.peak_rr, s.rr);
          // r†(r − previous r) equals r†r in exact arithmetic, and copes better with rounding.
          const double change = -s.step * sums[1];
          s.beta = (change > 0 ? change : s.rr) / s.previous_rr;
          update_is_due |=
              !(s.residual() > problem.tolerance) || s.rr < s.peak_rr * update_after * update_after;
        });
    attempt.count_iteration(largest(residuals()));
    return update_is_due;
  }

  /// Sets r to the true residual, retires the systems that are done, and turns the others' p.
  void replace_residuals(Attempt& attempt, const Problem& problem, const Fields& fields,
                         bool x_is_zero) {
    if (!x_is_zero) problem.matrix(fields.true_r, problem.x);
    reduce<2>(
        [&](const System& s) {
          combine(m_exec, s.part, fields.true_r, x_is_zero ? 0 : -s.scale, fields.true_r, s.scale,
                  problem.b);
          combine(m_exec, s.part, fields.r, 0, fields.r, 1, fields.true_r);
          return Sums<2>{{real_inner(m_exec, s.part, fields.true_r, fields.true_r),
                          real_inner(m_exec, s.part, fields.r, fields.p)}};
        },
        [&](System& s, const double* sums) {
          const bool seemed_done = s.residual() <= problem.tolerance;
          const bool drifted = sums[0] > 4 * s.rr;
          s.peak_rr = s.rr = sums[0];
          s.active = s.residual() > problem.tolerance;
          if (!std::isfinite(s.rr)) attempt.give_up(NotConverged::Cause::not_finite);
          if (drifted && s.rr > 1e6 * s.least_true_rr)
            attempt.give_up(NotConverged::Cause::stalled);
          if (s.rr < s.least_true_rr / 2) {
            s.least_true_rr = s.rr;
            s.setbacks = 0;
          } else if (s.active && (drifted || seemed_done) && ++s.setbacks == most_setbacks) {
            attempt.give_up(NotConverged::Cause::stalled);
          }
          // The old direction, made orthogonal to the new residual, unless that has jumped.
          const double beta = drifted ? 0 : s.rr / s.previous_rr;
          if (s.active)
            advance(m_exec, s.part, fields.y, 0, fields.p, 1 - beta * sums[1] / s.rr, fields.r,
                    beta);
        });
  }

  /// The fall of the residual that calls for an update. Past the rounding, it means nothing.
  static constexpr double update_after =
      mixed ? 0.1 : std::numeric_limits<typename High::real_type>::epsilon();
  /// Updates in a row that may find no real gain before the iteration counts as stalled.
  static constexpr int most_setbacks = 10;

  Exec m_exec;
  Lattice m_lattice;
  Workspace<High> m_high;
  Workspace<Low> m_low;
  Workspace<Correction> m_corrections;
  std::vector<System> m_systems;
};

}  // namespace quarkos::detail
