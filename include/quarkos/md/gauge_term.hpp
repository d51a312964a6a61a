#pragma once

#include <quarkos/gauge/action.hpp>
#include <quarkos/md/term.hpp>

namespace quarkos {

/// The gauge action at fixed couplings. Its force is in `Real`, and its value in double.
template <class Real, class Space = Kokkos::DefaultExecutionSpace>
class GaugeTerm : public ActionTerm<Real, Space> {
 public:
  using Links = LinkField<Real, Space>;
  using Momentum = MomentumField<Real, Space>;

  GaugeTerm(const ExecutionSpace<Space>& exec, const Lattice& lattice,
            const GaugeCouplings& couplings)
      : m_value(exec, lattice), m_force(exec, lattice), m_couplings(couplings) {
    detail::check("GaugeTerm", couplings);
  }

  double action(const Links& links) override { return m_value.value(links, m_couplings); }

  double action_in_double(const LinkField<double, Space>& links,
                          const Links& /*rounded*/) override {
    return m_value.value(links, m_couplings);
  }

  void add_force(const Momentum& momentum, const Links& links, double step) override {
    m_force.add_force(momentum, links, m_couplings, step);
  }

 private:
  GaugeAction<double, Space> m_value;
  GaugeAction<Real, Space> m_force;
  GaugeCouplings m_couplings;
};

}  // namespace quarkos
