#pragma once

#include <quarkos/field/field.hpp>

namespace quarkos {

/// Means of Re tr / 3 over the whole lattice.
struct GaugeObservables {
  double plaquette_spatial;
  double plaquette_temporal;
  double link_trace;

  double plaquette() const { return (plaquette_spatial + plaquette_temporal) / 2; }
};

/// Measures the links without the phases, signs and scales that their field declares, in double and
/// with the same bits on any rank grid. Collective. Compiled for double and float.
template <DoubleOrFloat Real, class Space>
GaugeObservables measure_gauge(const ExecutionSpace<Space>& exec,
                               const LinkField<Real, Space>& links);

}  // namespace quarkos
