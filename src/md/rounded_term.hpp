#pragma once

#include <memory>
#include <utility>

#include <quarkos/field/copy.hpp>
#include <quarkos/kernel/field_algebra.hpp>
#include <quarkos/md/integrator.hpp>

namespace quarkos::detail {

/// A term in single precision, as part of a trajectory in double. Its force is a function of the
/// links alone, however it rounds, so the trajectory keeps its volume and stays reversible.
template <class Space>
class RoundedTerm : public ActionTerm<double, Space> {
  using Links = LinkField<double, Space>;
  using Momentum = MomentumField<double, Space>;

 public:
  /// Terms can share `rounded` and `kick`.
  RoundedTerm(const ExecutionSpace<Space>& exec, std::shared_ptr<ActionTerm<float, Space>> term,
              LinkField<float, Space> rounded, MomentumField<float, Space> kick)
      : m_exec(exec),
        m_term(std::move(term)),
        m_rounded(std::move(rounded)),
        m_kick(std::move(kick)) {}

  void refresh(const Links& links, std::uint64_t seed) override {
    m_term->refresh_in_double(links, rounded(links), seed);
  }

  double action(const Links& links) override {
    return m_term->action_in_double(links, rounded(links));
  }

  void add_force(const Momentum& momentum, const Links& links, double step) override {
    Kokkos::deep_copy(m_exec, m_kick.view(), 0);
    m_term->add_force(m_kick, rounded(links), step);
    axpy(m_exec, momentum, 1, m_kick);
  }

 private:
  const LinkField<float, Space>& rounded(const Links& links) const {
    copy(m_exec, m_rounded, links);
    return m_rounded;
  }

  ExecutionSpace<Space> m_exec;
  std::shared_ptr<ActionTerm<float, Space>> m_term;
  LinkField<float, Space> m_rounded;
  MomentumField<float, Space> m_kick;
};

/// The same time scales, for links and momenta in double. Collective.
template <class Real, class Space>
TimeScales<double, Space> in_double(const ExecutionSpace<Space>& exec, const Lattice& lattice,
                                    TimeScales<Real, Space> scales) {
  if constexpr (std::is_same_v<Real, double>) {
    return scales;
  } else {
    const auto rounded = make_collectively<LinkField<Real, Space>>(exec, lattice);
    const auto kick = make_collectively<MomentumField<Real, Space>>(exec, lattice);
    TimeScales<double, Space> wide;
    for (const auto& scale : scales) {
      wide.push_back({{}, scale.steps, scale.scheme});
      for (const auto& term : scale.terms) {
        wide.back().terms.push_back(
            std::make_shared<RoundedTerm<Space>>(exec, term, rounded, kick));
      }
    }
    return wide;
  }
}

}  // namespace quarkos::detail
