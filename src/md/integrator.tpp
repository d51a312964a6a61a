#include <quarkos/md/integrator.hpp>

#include <cstddef>
#include <utility>

#include <quarkos/gauge/momentum.hpp>

#include "md/checks.hpp"

namespace quarkos {
namespace {

/// The λ that gives a step's third-order error its least norm.
constexpr double omelyan_lambda = 0.1931833275037836;

/// One call of integrate(). Kicks wait until the links move, so that those which meet are merged.
template <class Real, class Space>
struct Integration {
  const ExecutionSpace<Space>& exec;
  const LinkField<Real, Space>& links;
  const MomentumField<Real, Space>& momentum;
  const TimeScales<Real, Space>& scales;
  std::vector<double> waiting_kicks = std::vector<double>(scales.size());

  /// Advances under the forces of the scales from `level` on.
  // NOLINTNEXTLINE(misc-no-recursion): as deep as there are scales
  void advance(std::size_t level, double time) {
    if (level == scales.size()) {
      kick();
      update_links(exec, links, momentum, time);
      return;
    }
    const TimeScale<Real, Space>& scale = scales[level];
    const double step = time / scale.steps;
    const double outer_kick = (scale.scheme == Scheme::omelyan ? omelyan_lambda : 0.5) * step;
    for (int n = 0; n < scale.steps; ++n) {
      waiting_kicks[level] += outer_kick;
      if (scale.scheme == Scheme::omelyan) {
        advance(level + 1, step / 2);
        waiting_kicks[level] += step - 2 * outer_kick;
        advance(level + 1, step / 2);
      } else {
        advance(level + 1, step);
      }
      waiting_kicks[level] += outer_kick;
    }
  }

  void kick() {
    for (std::size_t level = 0; level < scales.size(); ++level) {
      const double step = std::exchange(waiting_kicks[level], 0);
      if (step == 0) continue;
      for (const auto& term : scales[level].terms) term->add_force(momentum, links, step);
    }
  }
};

}  // namespace

template <DoubleOrFloat Real, class Space>
void integrate(const ExecutionSpace<Space>& exec, const LinkField<Real, Space>& links,
               const MomentumField<Real, Space>& momentum, const TimeScales<Real, Space>& scales,
               double length) {
  detail::check("integrate", scales, length);
  detail::require_sites("integrate", links.lattice(), links);
  detail::require_sites("integrate", links.lattice(), momentum);
  Integration<Real, Space> integration{exec, links, momentum, scales};
  integration.advance(0, length);
  integration.kick();
}

template void integrate(const unit::Exec&, const unit::Links&, const unit::Momentum&,
                        const TimeScales<unit::Real, unit::Space>&, double);

}  // namespace quarkos
