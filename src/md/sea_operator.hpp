#pragma once

#include <optional>
#include <vector>

#include <quarkos/field/detail/scratch.hpp>
#include <quarkos/kernel/field_algebra.hpp>
#include <quarkos/md/hisq_term.hpp>

#include "solver/lanczos.hpp"

namespace quarkos::detail {

/// The HISQ operator of sea quarks in one precision. It serves one Naik ε after the other, and the
/// smeared links pass through scratch, so that more values of ε take no more memory.
template <class Real, class Space>
class SeaOperator {
  using Links = LinkField<Real, Space>;
  using Vector = VectorField<Real, Space>;
  using Dslash = StaggeredDslash<Real, Space>;

 public:
  /// `in_half` is whether solves iterate with links in half precision.
  SeaOperator(const ExecutionSpace<Space>& exec, const Lattice& lattice,
              const HisqTermOptions& options, bool in_half)
      : m_exec(exec),
        m_scratch(exec, lattice),
        m_hisq(exec, lattice, {{}, options.time_boundary, options.projection}),
        m_smearing(exec, lattice, {.borders_are_filled = true, .links_are_unitary = true}),
        m_in_half(in_half) {}

  /// Smears, and calls `work(ε)` for each ε while the operator is that of ε.
  template <class Format, class Work>
  void for_each(const LinkField<Format, Space>& links, const std::vector<double>& epsilons,
                const Work& work) {
    m_hisq.smear(links);
    const Links& w = m_hisq.w();
    auto frame = m_scratch.lend(m_scratch.template size_of_field<Links>({}));
    const auto fat = frame.template field<Links>({.conventions = w.conventions()});
    double last = epsilons.front();
    m_smearing.fat_links(fat, w, PathWeights::hisq_level2(last));
    for (const double epsilon : epsilons) {
      // Of the fat link's paths, ε changes only the one-link term.
      if (epsilon != last) axpy(m_exec, fat, (epsilon - std::exchange(last, epsilon)) / 8, w);
      set_links(fat, PathWeights::hisq_level2(epsilon));
      work(epsilon);
    }
  }

  /// On the even sites. Gives the iterations.
  int solve(const std::vector<ShiftedSystem<Real, Space>>& systems, const Vector& b,
            const SolverOptions& options) {
    if (systems.empty()) return 0;
    return (m_in_half ? m_half_solver->solve_shifted(systems, b, Parity::even, options)
                      : m_solver->solve_shifted(systems, b, Parity::even, options))
        .iterations;
  }

  /// Sets the odd sites to D of the even ones.
  void fill_odd_sites(const Vector& x) { m_dslash->apply(x, x, Parity::odd); }

  /// Of −D².
  double largest_eigenvalue() {
    const FieldOptions even{.parity = Parity::even};
    const FieldOptions odd{.parity = Parity::odd};
    auto frame = m_scratch.lend(3 * m_scratch.template size_of_field<Vector>(even) +
                                m_scratch.template size_of_field<Vector>(odd));
    const auto between = frame.template field<Vector>(odd);
    const auto apply = [&](const Vector& out, const Vector& in) {
      m_dslash->apply(between, in);
      m_dslash->apply(out, between, Dagger::yes);
    };
    const auto vector = [&] { return frame.template field<Vector>(even); };
    return spectrum_ends(m_exec, apply, /*iterations=*/16, vector(), vector(), vector()).largest;
  }

  /// At the links of the last for_each().
  void add_force(const MomentumField<Real, Space>& momentum,
                 const typename Hisq<Real, Space>::Terms& terms, double step) {
    if (!terms.empty()) m_hisq.add_force(momentum, terms, step);
  }

 private:
  void set_links(const Links& fat, const PathWeights& weights) {
    LinkConventions conventions = fat.conventions();
    conventions.hops = 3;
    if (weights.naik != 0) conventions.scale = weights.naik;
    auto frame = m_scratch.lend(m_scratch.template size_of_field<Links>({}));
    const auto long_links = frame.template field<Links>({.conventions = conventions});
    m_smearing.long_links(long_links, m_hisq.w(), weights);

    const auto set = [&](auto& dslash) {
      if (dslash) return dslash->set_links(fat, long_links);
      dslash.emplace(m_exec, fat, long_links);
    };
    set(m_dslash);
    if (m_in_half) set(m_half_dslash);
    if (m_in_half && !m_half_solver) m_half_solver.emplace(*m_dslash, *m_half_dslash);
    if (!m_in_half && !m_solver) m_solver.emplace(*m_dslash);
  }

  ExecutionSpace<Space> m_exec;
  Scratch<ExecutionSpace<Space>> m_scratch;
  Hisq<Real, Space> m_hisq;
  Smearing<Real, Space> m_smearing;
  bool m_in_half;
  // These are made from the first links.
  std::optional<Dslash> m_dslash;
  std::optional<StaggeredDslash<Half, Space>> m_half_dslash;
  std::optional<StaggeredSolver<Real, Real, Space>> m_solver;
  std::optional<StaggeredSolver<Real, Half, Space>> m_half_solver;
};

}  // namespace quarkos::detail
