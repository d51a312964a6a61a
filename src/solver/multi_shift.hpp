#pragma once

#include <algorithm>

#include "solver/systems.hpp"
#include "solver/workspace.hpp"

namespace quarkos::detail {

/// One system (A + excess) x = b of a multi-shift iteration on A. Its residual is ζ times that of
/// A.
template <class F>
struct Shifted {
  F x;
  double excess;
  double tolerance;
  double zeta = 1;
  double previous_zeta = 1;
  bool active = true;
};

/// Conjugate gradients on A, which carry the solutions of all `systems` along, starting from 0.
/// Each drops out when its estimated residual meets its tolerance.
template <class Exec, class F>
void iterate_shifted(const Exec& exec, Attempt& attempt, Workspace<F>& workspace,
                     const Operator<F>& matrix, std::vector<Shifted<F>> systems, const F& b,
                     double b_norm, Parity parity) {
  const Part part{parity, 0, 1};
  const FieldOptions shape{.parity = parity};
  const F& r = workspace.get(0, shape);
  const F& q = workspace.get(1, shape);
  // A system with no excess has the direction of A itself.
  std::ranges::sort(systems, {}, &Shifted<F>::excess);
  std::vector<F> p;
  const double scale = unit_scale(b_norm);
  combine(exec, part, r, 0, r, scale, b);
  for (const Shifted<F>& system : systems) {
    p.push_back(workspace.get(2 + static_cast<int>(p.size()), shape));
    combine(exec, part, p.back(), 1, r, 0, r);
    set_to_zero(exec, part, system.x);
  }

  const double reference = b_norm * scale;
  double rr = reference * reference;
  double previous_step = 1;
  double beta = 0;
  while (rr != 0 && std::ranges::any_of(systems, &Shifted<F>::active) && attempt.may_iterate()) {
    matrix(q, p[0]);
    const double step = rr / totals(b.lattice(), {real_inner(exec, part, p[0], q)})[0];
    if (!(step > 0 && std::isfinite(step))) return attempt.give_up(NotConverged::Cause::not_finite);
    const double previous_rr =
        std::exchange(rr, totals(b.lattice(), {lower_residual(exec, part, r, step, q).sums[0]})[0]);
    const double previous_beta = std::exchange(beta, rr / previous_rr);

    double worst = 0;
    for (std::size_t k = 0; k < systems.size(); ++k) {
      Shifted<F>& s = systems[k];
      if (!s.active && k > 0) continue;
      // ζ is 1 / P(−excess) for the residual polynomial P of A, so it follows P's three-term
      // recurrence.
      const double ratio =
          1 / (1 + s.excess * step +
               step * previous_beta / previous_step * (1 - s.zeta / s.previous_zeta));
      s.previous_zeta = std::exchange(s.zeta, s.zeta * ratio);
      advance(exec, part, s.x, s.active ? step * ratio / scale : 0, p[k], s.zeta, r,
              beta * ratio * ratio);
      const double residual = s.zeta * std::sqrt(rr) / reference;
      if (s.active) worst = std::max(worst, residual);
      s.active = s.active && !(residual <= s.tolerance);
    }
    previous_step = step;
    attempt.count_iteration(worst);
  }
}

}  // namespace quarkos::detail
