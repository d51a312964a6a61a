#pragma once

/// \file
/// Tells from a field's values whether its links contain the staggered phases.
///
/// A sign η multiplies a determinant by η³ = η. The determinants of bare links, smeared or not,
/// share nearly one phase, so those of links with staggered phases alternate. A corner of the
/// lattice is enough to tell, and links of no such pattern, such as random matrices, always pass.

#include <cfloat>

#include <quarkos/algebra/su3.hpp>
#include <quarkos/kernel/sums.hpp>

namespace quarkos::detail {

enum class Phases { absent, present, unclear };

/// The phase of a link's determinant, and that times η.
struct DeterminantPhase {
  static constexpr bool single_sites = true;  // too few to fill packs

  template <class X, class U>
  KOKKOS_FUNCTION auto operator()(const X& x, int mu, const U& u) const {
    const Complex<double> det = determinant(convert<double>(u(x, mu)));
    const double size = std::hypot(det.re, det.im);
    const Complex<double> phase =
        DBL_MIN <= size && size <= DBL_MAX ? (1 / size) * det : Complex<double>{};
    return Kokkos::Array<Complex<double>, 2>{{phase, double{x.staggered_phase(mu)} * phase}};
  }
};

/// This rank's spatial links in the corner.
Domain<true> phase_sample(const Lattice& lattice);

Phases phases_from(const Lattice& lattice,
                   const std::vector<std::array<std::complex<double>, 2>>& sums);

/// Collective.
template <class Format, class Space>
inline Phases phases_in(const ExecutionSpace<Space>& exec, const LinkField<Format, Space>& links) {
  return phases_from(links.lattice(),
                     sum_each(exec, {"quarkos::check_phases", {3 * 80}},
                              phase_sample(links.lattice()), read(links), DeterminantPhase{}));
}

extern template Phases phases_in(const Kokkos::DefaultExecutionSpace&, const LinkField<double>&);
extern template Phases phases_in(const Kokkos::DefaultExecutionSpace&, const LinkField<float>&);

/// Throws if the links evidently lack the phases.
void require_phases(const char* call, Phases found);

/// Throws if the links evidently differ from what their field declares.
void require_declared_phases(const char* call, Phases found, const FieldBase& links);

}  // namespace quarkos::detail
