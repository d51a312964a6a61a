#pragma once

#include <optional>

#include <quarkos/halo/halo.hpp>
#include <quarkos/hisq/projection.hpp>
#include <quarkos/hisq/smearing.hpp>

#include "arrays.hpp"

namespace quarkos::milc {

/// The plans and fields that smearing and the fermion force share. No call relies on the values
/// that another left in them.
template <class Real>
class Smearer {
 public:
  using Links = LinkField<Real>;

  Smearer(const Exec& exec, const Lattice& lattice)
      : u(exec, lattice, {.border = lattice.border(Smearing<Real>::reach)}),
        v(exec, lattice),
        w(exec, lattice, u.options()),
        smearing(exec, lattice, {.borders_are_filled = true}),
        m_halo(exec, u) {}

  /// Loads `u` or `w`, and fills its border.
  void load_extended(const Links& links, const Input& array) {
    load(links, array);
    m_halo.exchange(links);
  }

  /// With the options of the last qudaHisqParamsInit.
  Projection<Real>& projection() {
    const auto& wanted = session().kept<ProjectionOptions>();
    if (!m_projection || wanted.filter != m_options.filter ||
        wanted.svd_threshold != m_options.svd_threshold) {
      m_projection.emplace(session().exec, session().lattice, wanted);
      m_options = wanted;
    }
    return *m_projection;
  }

  const Links u, v, w;
  Smearing<Real> smearing;

 private:
  Halo<Links> m_halo;
  ProjectionOptions m_options;
  std::optional<Projection<Real>> m_projection;
};

}  // namespace quarkos::milc
