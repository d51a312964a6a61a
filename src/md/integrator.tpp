#include <quarkos/md/integrator.hpp>

#include <cstddef>
#include <utility>

#include <quarkos/field/detail/scratch.hpp>
#include <quarkos/gauge/momentum.hpp>

#include "md/checks.hpp"

namespace quarkos {
namespace {

/// One call of integrate(). Kicks wait until the links move, so that those which meet are merged.
template <class Real, class Space>
struct Integration {
  using Links = LinkField<Real, Space>;
  using Momentum = MomentumField<Real, Space>;

  const ExecutionSpace<Space>& exec;
  const Links& links;
  const Momentum& momentum;
  const TimeScales<Real, Space>& scales;
  std::vector<double> waiting_kicks = std::vector<double>(scales.size());
  detail::Scratch<ExecutionSpace<Space>> scratch{exec, links.lattice()};

  /// Advances under the forces of the scales from `level` on.
  // NOLINTNEXTLINE(misc-no-recursion): as deep as there are scales
  void advance(std::size_t level, double time) {
    if (level == scales.size()) {
      kick();
      update_links(exec, links, momentum, time);
      return;
    }
    const detail::SchemeTable& table = detail::table_of(scales[level].scheme);
    const double step = time / scales[level].steps;
    for (int n = 0; n < scales[level].steps; n += table.period) {
      for (const auto& [kind, size, displacement] : table.moves) {
        if (kind == detail::Move::drift) {
          advance(level + table.scales, size * step);
        } else if (displacement != 0) {
          kick_displaced(level, size * step, displacement * step * step);
        } else {
          waiting_kicks[kind == detail::Move::kick ? level : level + 1] += size * step;
        }
      }
    }
  }

  void kick_displaced(std::size_t level, double step, double displacement) {
    const FieldOptions alike{.conventions = links.conventions()};
    auto frame = scratch.lend(scratch.template size_of_field<Links>(alike) +
                              scratch.template size_of_field<Momentum>({}));
    const auto displaced = frame.template field<Links>(alike);
    const auto direction = frame.template field<Momentum>({});
    Kokkos::deep_copy(exec, direction.view(), 0);
    for (const auto& term : scales[level].terms) term->add_force(direction, links, 1);
    copy(exec, displaced, links);
    update_links(exec, displaced, direction, displacement);
    for (const auto& term : scales[level].terms) term->add_force(momentum, displaced, step);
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
