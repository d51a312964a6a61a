#pragma once

#include "solver/filter_plan.hpp"
#include "solver/subspace.hpp"

namespace quarkos::detail {

/// z_{k+1} = a A z_k + b z_k − z_{k−1} + c r, with a c for each slot. It replaces z_{k−1}.
template <class Real>
struct FilterStep {
  Slots slots;
  Real a, b;

  template <class X, class In, class Z>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const X& x, int c, const Table<Real>& factors,
                                              const In& image, const In& current,
                                              const In& residual, const Z& previous) const {
    auto next = -previous(x, c);
    add_scaled(next, a, image(x, c));
    add_scaled(next, b, current(x, c));
    add_scaled(next, factors[c / slots.size], residual(x, c));
    previous.store(x, c, next);
  }
};

/// Replaces each Ritz vector v by T(A) v / T(λ), for a Chebyshev polynomial T.
///
/// With T_k(A) v = T_k(λ) v + z_k, the z follow the polynomials' recurrence, driven by the
/// residual. Their errors shrink with that, so an operator of any precision serves for any
/// tolerance.
template <class F, class Low>
class Filter {
  using Exec = typename F::execution_space;
  using Real = typename Low::real_type;

 public:
  Filter(const Exec& exec, const Operator<Low>& sloppy, const Subspace<F>& subspace)
      : m_exec(exec),
        m_sloppy(sloppy),
        m_slots(subspace.slots()),
        m_subspace(subspace),
        m_residual(block()),
        m_image(block()),
        m_z{block(), block()},
        m_spare(subspace.spare_for(sloppy)) {}

  /// Gives the highest degree, which is at most `limit`. Collective.
  int apply(const FilterPlan& plan, int limit) {
    int highest = 0;
    for (const Span block : m_subspace.blocks()) {
      const int degree = std::min(plan.degree(block), limit);
      apply(block, plan.polynomials(), degree);
      highest = std::max(highest, degree);
    }
    return highest;
  }

 private:
  void apply(Span vectors, const Chebyshev& polynomials, int degree) {
    // In these units the residuals and z are near 1 at first, whatever the operator's scale.
    const std::vector<double>& lengths = m_subspace.pairs().residuals;
    const double unit = *std::max_element(&lengths[vectors.first], lengths.data() + vectors.end);
    if (degree == 0 || unit == 0) return;
    combine(m_exec, 0, m_residual, 1 / unit, m_subspace.residuals_of(vectors));
    combine(m_exec, 0, m_z[0], 0, m_residual);
    combine(m_exec, 0, m_z[1], 1, m_residual);

    std::vector<double> arguments(vectors.size());
    for (int slot = 0; slot < vectors.size(); ++slot)
      arguments[slot] = polynomials.argument(m_subspace.pairs().eigenvalues[vectors.first + slot]);
    std::vector<double> before(vectors.size(), 1);
    std::vector<double> values = arguments;
    const double width = polynomials.half_width();
    for (int k = 1; k < degree; ++k) {
      std::vector<Real> factors(m_image.components() / m_slots.size);
      for (int slot = 0; slot < vectors.size(); ++slot) {
        factors[slot] = static_cast<Real>(2 * values[slot]);
        before[slot] =
            std::exchange(values[slot], 2 * arguments[slot] * values[slot] - before[slot]);
      }
      m_sloppy.apply(m_image, m_z[k % 2], m_spare);
      for_each_site(m_exec,
                    vector_loop<Low>("quarkos::modes::filter", m_image.components(), 6,
                                     5 * record_bytes<Low>),
                    all_values(m_image), read(factors), read(m_image), read(m_z[k % 2]),
                    read(m_residual), update(m_z[(k + 1) % 2]),
                    FilterStep<Real>{m_slots, static_cast<Real>(2 / width),
                                     static_cast<Real>(-2 * polynomials.middle() / width)});
    }
    for (int slot = 0; slot < vectors.size(); ++slot) {
      m_subspace.scatter(1, {vectors.first + slot, vectors.first + slot + 1},
                         unit / (width * values[slot]), m_z[degree % 2], slot);
    }
  }

  Low block() const {
    return make_collectively<Low>(m_exec, m_subspace.lattice(), m_subspace.block_shape());
  }

  const Exec& m_exec;
  const Operator<Low>& m_sloppy;
  Slots m_slots;
  const Subspace<F>& m_subspace;
  Low m_residual;
  Low m_image;
  std::array<Low, 2> m_z;
  typename Low::memory_type m_spare;
};

}  // namespace quarkos::detail
