#include <quarkos/gauge/observables.hpp>

#include <quarkos/gauge/phases.hpp>
#include <quarkos/halo/halo.hpp>
#include <quarkos/lattice/sweep.hpp>

#include "core/targets.hpp"

namespace quarkos {
namespace detail {

template <class Links>
struct PlaquetteTraces {
  Links links;
  LinkFactor declared;

  KOKKOS_FUNCTION Kokkos::Array<double, 3> operator()(const Coords& x) const {
    double spatial = 0;
    double temporal = 0;
    double link_traces = 0;
    QUARKOS_KEEP_LOOP
    for (int mu = 0; mu < 4; ++mu) {
      const auto along = link(x, mu);
      link_traces += trace(along).re;
      QUARKOS_KEEP_LOOP
      for (int nu = 0; nu < mu; ++nu) {
        const auto one_way = along * link(hop(x, mu), nu);
        const double plaquette = inner(link(x, nu) * link(hop(x, nu), mu), one_way).re;
        spatial += mu < 3 ? plaquette : 0;
        temporal += mu < 3 ? 0 : plaquette;
      }
    }
    return {spatial, temporal, link_traces};
  }

  QUARKOS_CALL_ON_HOST ColorMatrix<double> link(const Coords& x, int mu) const {
    return (1 / declared(x, mu)) * convert<double>(links(x, mu));
  }
};

}  // namespace detail

template <DoubleOrFloat Real, class Space>
GaugeObservables measure_gauge(const ExecutionSpace<Space>& exec,
                               const LinkField<Real, Space>& links) {
  using Links = LinkField<Real, Space>;
  const Lattice& lattice = links.lattice();
  const char* call = "measure_gauge";
  detail::collectively(lattice, [&] {
    detail::require_sites(call, lattice, links);
    detail::require(links.conventions().hops == 1, call, ": long links form no plaquettes");
  });
  if (links.conventions().staggered_phases)
    detail::require_declared_phases(call, detail::phases_in(exec, links), links);
  Halo<Links> halo(exec, links, {.above = lattice.border(1)});
  halo.start(links);
  halo.finish();
  const Work work{6 * (2 * detail::product_flops + 36), 4 * detail::record_bytes<Links>};
  const auto [spatial, temporal, traces] = detail::sum_over_sites<3>(
      exec, lattice, {"quarkos::measure_gauge", work}, {lattice.geometry().local_box()},
      detail::PlaquetteTraces<typename Halo<Links>::raw_accessor_type>{
          halo.raw_accessor(links), {lattice.geometry(), links.conventions()}});
  const double diagonal_entries = 3.0 * static_cast<double>(lattice.volume());
  return {spatial / (3 * diagonal_entries), temporal / (3 * diagonal_entries),
          traces / (4 * diagonal_entries)};
}

#define INSTANTIATE(Real, Space) \
  template GaugeObservables measure_gauge(const Space&, const LinkField<Real, Space>&);
QUARKOS_FOR_EACH_TARGET(INSTANTIATE)

}  // namespace quarkos
