// The ranks along the axis take turns, so that every line is multiplied in one order on any grid.

#include <quarkos/algebra/su3.hpp>
#include <quarkos/gauge/polyakov.hpp>
#include <quarkos/kernel/for_each.hpp>
#include <quarkos/kernel/sums.hpp>

namespace quarkos {
namespace detail {

/// Runs on the rank's last slice, and leaves there the product of all links up to its own.
struct ExtendLines {
  static constexpr bool unchecked = true;  // it walks through the whole box, and no further
  static constexpr bool single_sites = true;
  LinkFactor factor;
  int axis;
  int length;
  bool starts_here;

  template <class Links, class Lines>
  KOKKOS_FUNCTION void operator()(const Coords& last, const Links& links,
                                  const Lines& lines) const {
    auto line = starts_here ? identity<double>() : lines(hop(last, axis, -length));
    for (int back = length - 1; back >= 0; --back) {
      const Coords x = hop(last, axis, -back);
      line = (1 / factor(x, axis)) * (line * convert<double>(links(x, axis)));
    }
    lines.store(last, 0, line);
  }
};

struct TraceLines {
  template <class X, class Lines>
  KOKKOS_FUNCTION auto operator()(const X& x, const Lines& lines) const {
    return trace(lines(x));
  }
};

}  // namespace detail

template <DoubleOrFloat Real, class Space>
std::complex<double> polyakov_loop(const ExecutionSpace<Space>& exec,
                                   const LinkField<Real, Space>& links, Axis axis) {
  using Links = LinkField<Real, Space>;
  using Lines = MatrixField<double, Space>;
  const Lattice& lattice = links.lattice();
  const Geometry& geometry = lattice.geometry();
  const int mu = static_cast<int>(axis);
  detail::require_sites("polyakov_loop", lattice, links);
  detail::require(0 <= mu && mu < 4, "polyakov_loop: the axis is ", mu, " but must be from 0 to 3");
  detail::require(links.conventions().hops == 1,
                  "polyakov_loop: the field holds long links; pass the gauge field");

  const int length = geometry.local_extents[mu];
  const int turns = lattice.grid()[mu];
  const int my_turn = geometry.origin[mu] / length;
  const Box last_slice = geometry.face(axis, Side::upper).box;
  const auto lines = detail::make_collectively<Lines>(exec, lattice, {.border = hop({}, mu)});
  Halo<Lines> halo(exec, lines, HaloOptions::beyond(axis, Side::lower));

  const Work extending{length * detail::product_flops,
                       length * detail::record_bytes<Links> + 2 * detail::record_bytes<Lines>};
  for (int turn = 0; turn < turns; ++turn) {
    if (turn > 0) {
      halo.start(lines);
      halo.finish();
      halo.unpack(lines);
    }
    if (turn != my_turn) continue;
    for_each_site(exec, {"quarkos::polyakov_loop::extend", extending},
                  Domain<false>{lattice, {last_slice}}, read(links), update(lines),
                  detail::ExtendLines{{geometry, links.conventions()}, mu, length, turn == 0});
  }

  const std::complex<double> sum =
      sum_sites(exec, {"quarkos::polyakov_loop::trace", {4}},
                Domain<false>{lattice, {my_turn == turns - 1 ? last_slice : Box{}}}, read(lines),
                detail::TraceLines{});
  detail::fence(exec, "quarkos::polyakov_loop");  // the halo's buffers end here
  const double diagonal_entries = 3 * static_cast<double>(lattice.volume()) / lattice.extents()[mu];
  return sum / diagonal_entries;
}

template std::complex<double> polyakov_loop(const unit::Exec&, const unit::Links&, Axis);

}  // namespace quarkos
