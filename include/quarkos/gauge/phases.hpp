#pragma once

/// \file
/// Tells from a field's values whether its links contain the staggered phases.
///
/// A sign η multiplies a determinant by η³ = η. The determinants of bare links, smeared or not,
/// share nearly one phase, so those of links with staggered phases alternate. A corner of the
/// lattice is enough to tell, and links of no such pattern, such as random matrices, always pass.

#include <cmath>

#include <quarkos/core/su3.hpp>
#include <quarkos/field/field.hpp>
#include <quarkos/lattice/sweep.hpp>

namespace quarkos::detail {

enum class Phases { absent, present, unclear };

/// For each spatial direction, a determinant's phase and that times η, as complex numbers.
inline constexpr int phase_terms = 12;

template <class Links>
struct DeterminantPhases {
  Links links;
  LinkFactor staggered;

  KOKKOS_FUNCTION Kokkos::Array<double, phase_terms> operator()(const Coords& x) const {
    Kokkos::Array<double, phase_terms> terms{};
    QUARKOS_KEEP_LOOP
    for (int mu = 0; mu < 3; ++mu) {
      const Complex<double> det = determinant(convert<double>(links(x, mu)));
      const double size = std::hypot(det.re, det.im);
      if (!(0 < size && size <= DBL_MAX)) continue;
      terms[4 * mu] = det.re / size;
      terms[4 * mu + 1] = det.im / size;
      terms[4 * mu + 2] = staggered(x, mu) * terms[4 * mu];
      terms[4 * mu + 3] = staggered(x, mu) * terms[4 * mu + 1];
    }
    return terms;
  }
};

/// This rank's part of the corner.
Box phase_sample(const Lattice& lattice);

Phases phases_from(const Lattice& lattice, const std::array<double, phase_terms>& sums);

/// Collective.
template <class Format, class Space>
Phases phases_in(const ExecutionSpace<Space>& exec, const LinkField<Format, Space>& links) {
  using Links = LinkField<Format, Space>;
  const Lattice& lattice = links.lattice();
  const KernelInfo info{"quarkos::check_phases", {3 * 80, 3 * record_bytes<Links>}};
  const DeterminantPhases<typename Links::raw_accessor_type> kernel{
      links.raw_accessor(), {lattice.geometry(), {.staggered_phases = true}}};
  return phases_from(
      lattice, sum_over_sites<phase_terms>(exec, lattice, info, {phase_sample(lattice)}, kernel));
}

extern template Phases phases_in(const Kokkos::DefaultExecutionSpace&, const LinkField<double>&);
extern template Phases phases_in(const Kokkos::DefaultExecutionSpace&, const LinkField<float>&);

/// Throws if the links evidently lack the phases.
void require_phases(const char* call, Phases found);

/// Throws if the links evidently differ from what their field declares.
void require_declared_phases(const char* call, Phases found, const FieldBase& links);

}  // namespace quarkos::detail
