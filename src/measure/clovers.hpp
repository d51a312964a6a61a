#pragma once

#include <quarkos/measure/flow.hpp>

namespace quarkos {

/// A plan for field_strength(). It keeps the six G_μν, which are matrices of the momenta's kind,
/// and the plaquettes.
class Clovers {
 public:
  Clovers(const Kokkos::DefaultExecutionSpace& exec, const Lattice& lattice)
      : m_exec(exec),
        m_with_x(exec, lattice),
        m_duals(exec, lattice),
        m_plaquettes(exec, lattice, {.components = 6}) {}

  FieldStrength measure(const LinkField<double>& links) const;

 private:
  Kokkos::DefaultExecutionSpace m_exec;
  MomentumField<double> m_with_x;
  MomentumField<double> m_duals;
  RealField<double> m_plaquettes;
};

}  // namespace quarkos
