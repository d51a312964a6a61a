// The sweeps improve the transformation g alone and only read the links, which halves their
// traffic.

#include <quarkos/measure/gauge_fixing.hpp>

#include <algorithm>
#include <cmath>
#include <utility>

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

/// In each SU(2) subgroup, finds the r that maximises Re tr(r w), and goes beyond it: a small angle
/// grows ω times, and a right one stays. Gives Re tr of the links that leave x.
struct Relax {
  int axes;
  double omega;

  template <class X, class Star, class Around, class G>
  KOKKOS_FUNCTION auto operator()(const X& x, const Star& star, const Around& around,
                                  const G& g) const {
    using T = typename X::Number;
    const auto sum = star_sum(x, axes, star, around);
    auto here = g(x);
    auto w = here * sum;
    QUARKOS_UNROLL
    for (int p = 0; p < 3; ++p) {
      const int q = (p + 1) % 3;
      constexpr double tiny = 1e-50;  // makes r = 1 where w has no part in the subgroup
      Complex<T> a = conj(w(p, p)) + w(q, q);
      Complex<T> b = conj(w(q, p)) - w(p, q);
      a.re = a.re + tiny;
      const T length = norm2(a) + norm2(b);
      const T boosted = length + (omega - 1) * a.re * a.re;
      a = {length * a.re, boosted * a.im};
      b = boosted * b;
      const T inverse = 1 / sqrt(norm2(a) + norm2(b));
      a = inverse * a;
      b = inverse * b;
      rotate(w, p, q, a, b);
      rotate(here, p, q, a, b);
    }
    g.store(x, 0, here);
    return trace(w).re;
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

/// A mode that is left after n sweeps is slow enough to want 2 − ω of about 60 / n. Early on, a
/// large ω only stirs the field.
double usual_overrelaxation(int sweeps) { return 2 / (1 + 1 / (5.7 + sweeps / 35.0)); }

/// The transformation g, as the sweeps improve it.
class Relaxation {
 public:
  static constexpr int sweeps_between_checks = 16;  // each costs about one

  Relaxation(const Exec& exec, const Links& links, const GaugeFixOptions& options)
      : m_exec(exec),
        m_links(links),
        m_options(options),
        m_axes(axes_of(options.gauge)),
        m_star(exec, links.lattice(), {.components = 2 * m_axes}),
        m_g(exec, links.lattice()) {
    for_each_site(exec, "quarkos::gauge_fix::start", links.lattice(),
                  read(links, neighbors(options.gauge)), write(m_star), write(m_g), Start{m_axes});
  }

  int sweeps() const { return m_sweeps; }
  bool may_sweep() const { return m_sweeps < m_options.max_sweeps; }

  void sweep() {
    sweep([](const auto&... arguments) { for_each_site(arguments...); });
  }

  /// Gives the mean of Re tr U / 3 over the links, and over the sweep's two halves.
  double sweep_and_measure() {
    double sum = 0;
    sweep([&](const auto&... arguments) { sum += sum_sites(arguments...); });
    return sum / (6.0 * m_axes * static_cast<double>(m_g.lattice().volume()));
  }

  double violation() const {
    return theta_of(
        sum_slices(m_exec, {"quarkos::gauge_fix::check", {star_flops()}}, m_g.lattice(), Axis::t,
                   read(m_star), read(m_g, neighbors(m_options.gauge)), ViolationWithG{m_axes}),
        m_g.lattice(), m_options.gauge);
  }

  void transform_into(const Links& fixed) const {
    for_each_site(m_exec, {"quarkos::gauge_fix::transform", {8 * 198}}, all_links(m_g.lattice()),
                  read(m_g, reach(1)), read(m_links), write(fixed), Transform{});
  }

 private:
  double star_flops() const { return (2 * m_axes + 1) * 198.0; }

  template <class RunLoop>
  void sweep(const RunLoop& run) {
    const double omega = m_options.overrelaxation.value_or(usual_overrelaxation(m_sweeps));
    for (const Parity parity : {Parity::odd, Parity::even}) {
      run(m_exec, Loop("quarkos::gauge_fix::relax", {star_flops() + 550}),
          all_sites(m_g.lattice(), parity), read(m_star),
          read(m_g, neighbors(m_options.gauge, opposite(parity))), update(m_g),
          Relax{m_axes, omega});
    }
    if (++m_sweeps % sweeps_between_checks != 0) return;
    for_each_site(m_exec, "quarkos::gauge_fix::reunitarize", m_g.lattice(), update(m_g),
                  Reunitarize{});
  }

  const Exec& m_exec;
  const Links& m_links;
  const GaugeFixOptions& m_options;
  int m_axes;
  Matrices m_star;
  Matrices m_g;
  int m_sweeps = 0;
};

/// Both fill `fixed`, and give its violation.
double relax_to_tolerance(const Exec& exec, Relaxation& relaxation, const Links& fixed,
                          const GaugeFixOptions& options, double violation) {
  while (relaxation.may_sweep()) {
    for (int i = 0; i < Relaxation::sweeps_between_checks && relaxation.may_sweep(); ++i)
      relaxation.sweep();
    violation = relaxation.violation();
    if (!(violation <= options.tolerance)) continue;
    // The transformed links round differently, and they are what counts.
    relaxation.transform_into(fixed);
    violation = gauge_violation(exec, fixed, options.gauge);
    if (violation <= options.tolerance) return violation;
  }
  throw Error(concatenate("fix_gauge: the violation is still ", violation, " after ",
                          relaxation.sweeps(), " sweeps, and the tolerance is ", options.tolerance,
                          "; allow more sweeps"));
}

double relax_while_it_gains(const Exec& exec, Relaxation& relaxation, const Links& fixed,
                            const GaugeFixOptions& options) {
  for (double before = HUGE_VAL; relaxation.may_sweep();) {
    const double mean = relaxation.sweep_and_measure();
    if (std::fabs(mean - std::exchange(before, mean)) < *options.least_gain) break;
  }
  relaxation.transform_into(fixed);
  return gauge_violation(exec, fixed, options.gauge);
}

}  // namespace

double gauge_violation(const Exec& exec, const Links& links, Gauge gauge) {
  return theta_of(sum_slices(exec, "quarkos::gauge_fix::violation", links.lattice(), Axis::t,
                             read(links, neighbors(gauge)), Violation{axes_of(gauge)}),
                  links.lattice(), gauge);
}

GaugeFixReport fix_gauge(const Exec& exec, const Links& links, const GaugeFixOptions& options) {
  require(options.tolerance > 0, "fix_gauge: the tolerance is ", options.tolerance,
          " but must be positive");
  require(options.least_gain.value_or(0) >= 0, "fix_gauge: the least gain cannot be negative");
  const double omega = options.overrelaxation.value_or(1);
  require(1 <= omega && omega < 2, "fix_gauge: the over-relaxation is ", omega,
          " but must be from 1 and below 2");
  require_bare_su3("fix_gauge", exec, links);
  const double before = gauge_violation(exec, links, options.gauge);
  if (!options.least_gain && before <= options.tolerance) return {0, before};

  Relaxation relaxation(exec, links, options);
  const Links fixed(exec, links.lattice());
  const double after = options.least_gain
                           ? relax_while_it_gains(exec, relaxation, fixed, options)
                           : relax_to_tolerance(exec, relaxation, fixed, options, before);
  copy(exec, links, fixed);
  return {relaxation.sweeps(), after};
}

}  // namespace quarkos
