#include <quarkos/gauge/detail/phases.hpp>
#include <quarkos/gauge/observables.hpp>
#include <quarkos/kernel/sums.hpp>

namespace quarkos {
namespace detail {

/// Re tr of the spatial and the temporal plaquettes as they are stored, and of the spatial and the
/// temporal links without their declared signs.
struct PlaquetteTraces {
  LinkConventions declared;
  int last_time;

  template <class X, class U>
  KOKKOS_FUNCTION auto operator()(const X& x, const U& u) const {
    using T = typename X::Double;
    const auto link = [&](const X& y, int mu) { return convert<double>(u(y, mu)); };
    T spatial(0);
    T temporal(0);
    T spatial_links(0);
    T temporal_link(0);
    QUARKOS_KEEP_LOOP
    for (int mu = 0; mu < 4; ++mu) {
      const auto along = link(x, mu);
      T plaquettes(0);
      QUARKOS_KEEP_LOOP
      for (int nu = 0; nu < mu; ++nu) {
        const auto one_way = along * link(hop(x, mu), nu);
        plaquettes = plaquettes + inner(link(x, nu) * link(hop(x, nu), mu), one_way).re;
      }
      if (mu < 3) {
        spatial = spatial + plaquettes;
        spatial_links = spatial_links +
                        (declared.staggered_phases ? x.staggered_phase(mu) : 1) * trace(along).re;
      } else {
        temporal = plaquettes;
        temporal_link = trace(along).re;
      }
    }
    if (declared.time_boundary == TimeBoundary::antiperiodic)
      temporal_link = select(x.coordinate(3) == last_time, -temporal_link, temporal_link);
    return Kokkos::Array<T, 4>{{spatial, temporal, spatial_links, temporal_link}};
  }
};

}  // namespace detail

template <DoubleOrFloat Real, class Space>
GaugeObservables measure_gauge(const ExecutionSpace<Space>& exec,
                               const LinkField<Real, Space>& links) {
  const char* call = "measure_gauge";
  const Lattice& lattice = links.lattice();
  const LinkConventions& declared = links.conventions();
  detail::collectively(lattice, [&] {
    detail::require_sites(call, lattice, links);
    detail::require(declared.hops == 1, call, ": long links form no plaquettes");
  });
  if (declared.staggered_phases)
    detail::require_declared_phases(call, detail::phases_in(exec, links), links);
  const auto [spatial, temporal, spatial_links, temporal_links] =
      sum_sites(exec, {"quarkos::measure_gauge", {6 * (2 * detail::product_flops + 36)}}, lattice,
                read(links, HaloOptions{.above = {1, 1, 1, 1}}),
                detail::PlaquetteTraces{declared, lattice.extents()[3] - 1});

  // The phases around a plaquette multiply to −1, and it crosses the boundary both ways or not at
  // all.
  const double entries = 3.0 * static_cast<double>(lattice.volume());
  const double plaquettes = (declared.staggered_phases ? -3 : 3) * entries;
  const double in_time = declared.scale;
  const double in_space = declared.scale / declared.anisotropy;
  return {spatial / plaquettes / std::pow(in_space, 4),
          temporal / plaquettes / std::pow(in_space * in_time, 2),
          (spatial_links / in_space + temporal_links / in_time) / (4 * entries)};
}

template GaugeObservables measure_gauge(const unit::Exec&, const unit::Links&);

}  // namespace quarkos
