#pragma once

#include <quarkos/gauge/action.hpp>
#include <quarkos/md/term.hpp>

namespace quarkos {

/// The gauge action at fixed couplings.
template <class Real, class Space = Kokkos::DefaultExecutionSpace>
class GaugeTerm : public ActionTerm<Real, Space> {
 public:
  using Links = LinkField<Real, Space>;
  using Momentum = MomentumField<Real, Space>;

  GaugeTerm(const ExecutionSpace<Space>& exec, const Lattice& lattice,
            const GaugeCouplings& couplings)
      : m_action(exec, lattice), m_couplings(couplings) {
    detail::check("GaugeTerm", couplings);
  }

  double action(const Links& links) override { return m_action.value(links, m_couplings); }

  void add_force(const Momentum& momentum, const Links& links, double step) override {
    m_action.add_force(momentum, links, m_couplings, step);
  }

 private:
  GaugeAction<Real, Space> m_action;
  GaugeCouplings m_couplings;
};

}  // namespace quarkos
