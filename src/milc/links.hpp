#pragma once

#include <optional>

#include <quarkos/halo/halo.hpp>
#include <quarkos/hisq/projection.hpp>
#include <quarkos/hisq/smearing.hpp>

#include "arrays.hpp"

namespace quarkos::milc {

PathWeights weights_from(const double* weights, const char* name);

/// The plans and fields that smearing and the fermion force share. No call relies on the values
/// that another left in them.
template <class Real>
class Smearer {
 public:
  using Links = LinkField<Real>;

  Smearer(const Kokkos::DefaultExecutionSpace& exec, const Lattice& lattice);

  /// Loads `u` or `w`, and fills its border.
  void load_extended(const Links& links, const Input& array);

  /// With the options of the last qudaHisqParamsInit.
  Projection<Real>& projection();

  const Links u, v, w;
  Smearing<Real> smearing;

 private:
  Halo<Links> m_halo;
  ProjectionOptions m_options;
  std::optional<Projection<Real>> m_projection;
};

extern template class Smearer<double>;
extern template class Smearer<float>;

/// Tells a verbose run of links that were hard to project.
void mention(const ProjectionReport& report);

}  // namespace quarkos::milc
