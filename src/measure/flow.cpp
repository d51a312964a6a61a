#include <quarkos/measure/flow.hpp>

#include <algorithm>
#include <cmath>
#include <functional>

#include <quarkos/algebra/exponential.hpp>
#include <quarkos/gauge/action.hpp>
#include <quarkos/gauge/momentum.hpp>
#include <quarkos/kernel/field_algebra.hpp>

#include "measure/bare_links.hpp"
#include "measure/clovers.hpp"

namespace quarkos {
namespace {

using Exec = Kokkos::DefaultExecutionSpace;
using Links = LinkField<double>;
using Generators = MomentumField<double>;

constexpr double max_steps = 1e6;

/// A ← a A + h Z(U), and then U ← exp(b A) U.
struct Stage {
  double a, b;
};

constexpr std::array<Stage, 3> luescher{
    {{0, 1.0 / 4}, {-17.0 / 32, 8.0 / 9}, {-32.0 / 27, 3.0 / 4}}};

class Stages {
 public:
  Stages(const Exec& exec, const Links& links, FlowAction action)
      : m_exec(exec),
        m_links(links),
        m_couplings(action == FlowAction::wilson ? GaugeCouplings{3}
                                                 : GaugeCouplings{3, 5.0 / 3, -1.0 / 12}),
        m_action(exec, links.lattice()),
        m_sum(exec, links.lattice()) {}

  void take(const Stage& stage, double h) {
    if (stage.a == 0) Kokkos::deep_copy(m_exec, m_sum.view(), 0);
    m_unit = stage.a == 0 ? 1 : stage.a * m_unit;
    m_action.add_force(m_sum, m_links, m_couplings, h / m_unit);
    update_links(m_exec, m_links, m_sum, stage.b * m_unit);
  }

  /// out = keep × out + factor × A
  void add_to(const Generators& out, double keep, double factor) const {
    axpby(m_exec, out, keep, out, factor * m_unit, m_sum);
  }

 private:
  Exec m_exec;
  Links m_links;
  GaugeCouplings m_couplings;
  GaugeAction<double> m_action;
  /// A is `m_unit` times this, which saves a pass over it in each stage.
  Generators m_sum;
  double m_unit = 1;
};

/// ‖U − exp(B) V‖²
struct SquaredMiss {
  template <class X, class U, class B, class V>
  KOKKOS_FUNCTION auto operator()(const X& x, int mu, const U& u, const B& b, const V& v) const {
    return norm2(u(x, mu) - exp_su3(b(x, mu)) * v(x, mu));
  }
};

/// The first two stages also give a step of second order, exp(2 A_2 + A_1 / 16) U. Its distance
/// from the whole step estimates the error, which grows as h³.
void flow_adaptively(const Exec& exec, const Links& links, Stages& stages,
                     const std::function<void(double)>& record, const FlowOptions& options) {
  const Links before(exec, links.lattice());
  const Generators rough(exec, links.lattice());
  double h = options.step;
  for (double t = 0; t < options.time;) {
    // The last two steps share what is left, so that neither is tiny.
    const double left = options.time - t;
    h = left <= h ? left : std::min(h, left / 2);
    copy(exec, before, links);
    stages.take(luescher[0], h);
    stages.add_to(rough, 0, 1.0 / 16);
    stages.take(luescher[1], h);
    stages.add_to(rough, 1, 2);
    stages.take(luescher[2], h);
    const double error =
        std::sqrt(max_sites(exec, "quarkos::flow::error", all_links(links.lattice()), read(links),
                            read(rough), read(before), SquaredMiss{}));
    if (error <= *options.tolerance) {
      t = h == left ? options.time : t + h;
      record(t);
    } else {
      copy(exec, links, before);
    }
    h *= std::clamp(0.9 * std::cbrt(*options.tolerance / error), 0.2, 2.0);
    require(t == options.time || h * max_steps > options.time, "flow: the step fell to ", h,
            " at t = ", t, "; raise the tolerance");
  }
}

}  // namespace

void check(const FlowOptions& options) {
  require(options.step > 0 && options.time >= 0 && options.time <= max_steps * options.step &&
              std::isfinite(options.step),
          "flow: the step is ", options.step, " and the time ", options.time,
          ", but the step must be positive, and the time from 0 to a million steps");
  require(options.tolerance.value_or(1) > 0, "flow: the tolerance must be positive");
  // A step multiplies the stiffest mode of a smooth field by exp(−z) to third order.
  const double rate = options.action == FlowAction::wilson ? 16 : 80.0 / 3;
  const double z = rate * options.step;
  const double growth = std::pow(std::fabs(1 - z + z * z / 2 - z * z * z / 6),
                                 std::round(options.time / options.step));
  require(options.tolerance || growth < 10, "flow: the ", to_string(options.action),
          " flow is unstable with a step of ", options.step, "; keep it below ", 2.5 / rate);
}

FlowHistory flow(const Exec& exec, const Links& links, const FlowOptions& options) {
  check(options);
  require_bare_su3("flow", exec, links);
  Stages stages(exec, links, options.action);
  FlowHistory history;
  const Clovers clovers(exec, links.lattice());
  const auto record = [&](double t) {
    const FieldStrength now = clovers.measure(links);
    history.t.push_back(t);
    history.energy_clover.push_back(now.energy_clover);
    history.energy_plaquette.push_back(now.energy_plaquette);
    history.charge.push_back(now.charge);
  };
  record(0);
  if (options.tolerance) {
    flow_adaptively(exec, links, stages, record, options);
    return history;
  }
  for (int step = 1; step <= std::lround(options.time / options.step); ++step) {
    for (const Stage& stage : luescher) stages.take(stage, options.step);
    record(step * options.step);
  }
  return history;
}

void stout_smear(const Exec& exec, const Links& links, double rho, int steps) {
  require(std::isfinite(rho) && steps >= 0, "stout_smear: rho is ", rho, " and the steps are ",
          steps, ", but rho must be finite and the steps 0 or more");
  require_bare_su3("stout_smear", exec, links);
  Stages stages(exec, links, FlowAction::wilson);
  for (int step = 0; step < steps; ++step) stages.take({0, 1}, rho);
}

}  // namespace quarkos
