// The sweeps improve the transformation g alone and only read the links, which halves their
// traffic.

#include <quarkos/measure/gauge_fixing.hpp>

#include <algorithm>
#include <cmath>

#include <quarkos/algebra/su3.hpp>
#include <quarkos/field/copy.hpp>
#include <quarkos/kernel/for_each.hpp>
#include <quarkos/kernel/sums.hpp>

#include "measure/bare_links.hpp"

namespace quarkos {
namespace {

using Exec = Kokkos::DefaultExecutionSpace;
using Links = LinkField<double>;
using Matrices = MatrixField<double>;

int axes_of(Gauge gauge) { return gauge == Gauge::coulomb ? 3 : 4; }

HaloOptions neighbors(Gauge gauge, Parity parity = Parity::both) {
  const Coords depth{1, 1, 1, gauge == Gauge::coulomb ? 0 : 1};
  return {.below = depth, .above = depth, .parity = parity};
}

/// The links that leave a site, forwards and backwards along each axis in turn, and g = 1. Kept at
/// the site, they need no ghosts in the sweeps.
struct Start {
  int axes;

  template <class X, class U, class Star, class G>
  KOKKOS_FUNCTION void operator()(const X& x, const U& u, const Star& star, const G& g) const {
    for (int mu = 0; mu < axes; ++mu) {
      const auto behind = u.neighbor(x, mu, -1, mu);
      star.store(x, 2 * mu, u(x, mu));
      star.store(x, 2 * mu + 1, evaluate(adjoint(behind)));
    }
    g.store(x, 0, identity<typename X::Number>());
  }
};

/// Σ of the transformed links that leave x, but for their factor g(x).
template <class X, class Star, class G>
KOKKOS_FORCEINLINE_FUNCTION auto star_sum(const X& x, int axes, const Star& star, const G& g) {
  ColorMatrix<typename X::Number> sum{};
  QUARKOS_UNROLL
  for (int mu = 0; mu < 4; ++mu) {
    if (mu == axes) break;
    const auto ahead = g.neighbor(x, mu, 1);
    add_product(sum, star(x, 2 * mu), adjoint(ahead));
    const auto behind = g.neighbor(x, mu, -1);
    add_product(sum, star(x, 2 * mu + 1), adjoint(behind));
  }
  return sum;
}

/// Multiplies the rows p and q by the SU(2) matrix whose first row is (a, b).
template <class T>
KOKKOS_FORCEINLINE_FUNCTION void rotate(ColorMatrix<T>& m, int p, int q, const Complex<T>& a,
                                        const Complex<T>& b) {
  QUARKOS_UNROLL
  for (int column = 0; column < 3; ++column) {
    const Complex<T> upper = m(p, column);
    m(p, column) = a * upper + b * m(q, column);
    m(q, column) = conj(a) * m(q, column) - conj(b) * upper;
  }
}

/// In each SU(2) subgroup, finds the r that maximises Re tr(r w), and goes on to 1 + ω (r − 1).
struct Relax {
  int axes;
  double omega;

  template <class X, class Star, class Around, class G>
  KOKKOS_FUNCTION void operator()(const X& x, const Star& star, const Around& around,
                                  const G& g) const {
    using T = typename X::Number;
    const auto sum = star_sum(x, axes, star, around);
    auto here = g(x);
    auto w = here * sum;
    QUARKOS_UNROLL
    for (int p = 0; p < 3; ++p) {
      const int q = (p + 1) % 3;
      Complex<T> a = conj(w(p, p)) + w(q, q);
      Complex<T> b = conj(w(q, p)) - w(p, q);
      constexpr double tiny = 1e-100;  // makes r = 1 where w has no part in the subgroup
      a.re = a.re + (1 / omega - 1) * sqrt(norm2(a) + norm2(b)) + tiny;
      const T inverse = 1 / sqrt(norm2(a) + norm2(b));
      a = inverse * a;
      b = inverse * b;
      rotate(w, p, q, a, b);
      rotate(here, p, q, a, b);
    }
    g.store(x, 0, here);
  }
};

struct ViolationWithG {
  int axes;

  template <class X, class Star, class G>
  KOKKOS_FUNCTION auto operator()(const X& x, const Star& star, const G& g) const {
    return norm2(traceless_antihermitian(g(x) * star_sum(x, axes, star, g)));
  }
};

struct Violation {
  int axes;

  template <class X, class U>
  KOKKOS_FUNCTION auto operator()(const X& x, const U& u) const {
    ColorMatrix<typename X::Number> sum{};
    for (int mu = 0; mu < axes; ++mu) sum += u(x, mu) - u.neighbor(x, mu, -1, mu);
    return norm2(traceless_antihermitian(sum));
  }
};

struct Reunitarize {
  template <class X, class G>
  KOKKOS_FUNCTION void operator()(const X& x, const G& g) const {
    g.store(x, 0, reunitarized(g(x)));
  }
};

struct Transform {
  template <class X, class G, class U, class Out>
  KOKKOS_FUNCTION void operator()(const X& x, int mu, const G& g, const U& u,
                                  const Out& out) const {
    const auto ahead = g.neighbor(x, mu, 1);
    out.store(x, mu, g(x) * u(x, mu) * adjoint(ahead));
  }
};

/// θ from the sums of tr(Δ†Δ) over each time slice.
double theta_of(const std::vector<double>& slices, const Lattice& lattice, Gauge gauge) {
  double sum = 0;
  for (const double slice : slices) sum += slice;
  const double worst = std::ranges::max(slices) * static_cast<double>(slices.size());
  return (gauge == Gauge::coulomb && !std::isnan(sum) ? worst : sum) /
         static_cast<double>(3 * lattice.volume());
}

/// The best ω of a Laplacian nears 2 as 1 / L.
double usual_overrelaxation(const Lattice& lattice, Gauge gauge) {
  const int* extents = std::data(lattice.extents().values);
  return 2 / (1 + 1.2 / *std::max_element(extents, extents + axes_of(gauge)));
}

}  // namespace

double gauge_violation(const Exec& exec, const Links& links, Gauge gauge) {
  return theta_of(sum_slices(exec, "quarkos::gauge_fix::violation", links.lattice(), Axis::t,
                             read(links, neighbors(gauge)), Violation{axes_of(gauge)}),
                  links.lattice(), gauge);
}

GaugeFixReport fix_gauge(const Exec& exec, const Links& links, const GaugeFixOptions& options) {
  const Lattice& lattice = links.lattice();
  const Gauge gauge = options.gauge;
  const double omega = options.overrelaxation.value_or(usual_overrelaxation(lattice, gauge));
  require(options.tolerance > 0, "fix_gauge: the tolerance is ", options.tolerance,
          " but must be positive");
  require(1 <= omega && omega < 2, "fix_gauge: the over-relaxation is ", omega,
          " but must be from 1 and below 2");
  require_bare_su3("fix_gauge", exec, links);
  GaugeFixReport report{0, gauge_violation(exec, links, gauge)};
  if (report.violation <= options.tolerance) return report;

  const int axes = axes_of(gauge);
  const Matrices star(exec, lattice, {.components = 2 * axes});
  const Matrices g(exec, lattice);
  const Links fixed(exec, lattice);
  for_each_site(exec, "quarkos::gauge_fix::start", lattice, read(links, neighbors(gauge)),
                write(star), write(g), Start{axes});
  const Work work{(2 * axes + 1) * 198.0};
  while (report.sweeps < options.max_sweeps) {
    // A check costs about one sweep.
    const int until = report.sweeps + std::min(16, options.max_sweeps - report.sweeps);
    for (; report.sweeps < until; ++report.sweeps) {
      for (const Parity parity : {Parity::even, Parity::odd}) {
        for_each_site(exec, {"quarkos::gauge_fix::relax", {work.flops + 550}},
                      all_sites(lattice, parity), read(star),
                      read(g, neighbors(gauge, opposite(parity))), update(g), Relax{axes, omega});
      }
    }
    for_each_site(exec, "quarkos::gauge_fix::reunitarize", lattice, update(g), Reunitarize{});
    report.violation =
        theta_of(sum_slices(exec, {"quarkos::gauge_fix::check", work}, lattice, Axis::t, read(star),
                            read(g, neighbors(gauge)), ViolationWithG{axes}),
                 lattice, gauge);
    if (!(report.violation <= options.tolerance)) continue;

    // The transformed links round differently, and they are what counts.
    for_each_site(exec, {"quarkos::gauge_fix::transform", {8 * 198}}, all_links(lattice),
                  read(g, reach(1)), read(links), write(fixed), Transform{});
    report.violation = gauge_violation(exec, fixed, gauge);
    if (report.violation > options.tolerance) continue;
    copy(exec, links, fixed);
    return report;
  }
  throw Error(concatenate("fix_gauge: the violation is still ", report.violation, " after ",
                          report.sweeps, " sweeps, and the tolerance is ", options.tolerance,
                          "; allow more sweeps"));
}

}  // namespace quarkos
