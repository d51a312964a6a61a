#pragma once

/// \file
/// Runs a stencil together with the exchange of its ghosts.

#include <map>
#include <utility>

#include <quarkos/field/for_each.hpp>
#include <quarkos/halo/halo.hpp>

namespace quarkos::detail {

/// Runs a kernel on the sites outside a box.
template <class Kernel>
struct Outside {
  using Bounds = typename BoundsOf<Kernel>::type;
  Kernel kernel;
  Box box;

  template <class Site>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(Site x, int task) const {
    if (box.upper == box.lower || keep_outside(x, box)) kernel(x, task);
  }
};

struct Stencil {
  KernelInfo info;
  Sweep sweep;
  Box interior;  ///< the sites that read no ghosts
  Overlap overlap = Overlap::automatic;
};

/// Throws on all ranks unless they pass the same, valid options.
StencilOptions agreed(const char* call, const Lattice& lattice, const StencilOptions& options);

/// Calls `run(split)`, which says whether the interior goes first, while the ghosts travel. For
/// Overlap::automatic the ranks decide that together, by trials of `run`.
void run_with_best_overlap(const Instance& instance, const Stencil& stencil, const Tuning& tuning,
                           const Exchange& exchange, const Fold& fold, FunctionRef<void(bool)> run);

/// Runs the kernel that `kernel_for(accessor)` gives, for the ghosts of `in` under `operation`.
///
/// A `Lean` stencil also has a kernel that cannot read ghosts, which spares a GPU its checks. The
/// two must add their terms in the same order.
template <bool Lean, class Exec, class Out, class In, class Operation, class KernelFor>
void run_stencil(const Exec& exec, const Stencil& stencil, const Tuning& tuning, const Out& out,
                 const In& in, Halo<In, Operation>& halo, const Operation& operation,
                 const KernelFor& kernel_for) {
  const auto with_ghosts = [&](const KernelInfo& info, const Sweep& sweep, const Box& left_out) {
    const auto kernel = kernel_for(HaloInternals::ghosted(halo, in));
    for_each(exec, out, info, sweep, Outside<std::decay_t<decltype(kernel)>>{kernel, left_out},
             Tuning(tuning).with("left_out", static_cast<int>(left_out.volume())));
  };
  const auto run_interior = [&] {
    Sweep sweep = stencil.sweep;
    sweep.box = stencil.interior;
    if constexpr (Lean && !is_host<Exec>) {
      for_each(exec, out, stencil.info, sweep, kernel_for(HaloInternals::interior(halo, in)),
               tuning);
    } else {
      with_ghosts(stencil.info, sweep, {});
    }
  };
  const auto run = [&](bool split) {
    halo.overlap(
        in,
        [&] {
          if (split) run_interior();
        },
        operation);
    const Box done = split ? stencil.interior : Box{};
    const double rest =
        1 - static_cast<double>(done.volume()) / static_cast<double>(stencil.sweep.box.volume());
    const Work& work = stencil.info.per_site;
    if (rest > 0)
      with_ghosts({stencil.info.name, {rest * work.flops, rest * work.bytes}}, stencil.sweep, done);
  };
  run_with_best_overlap(InstanceOf<Exec>(exec), stencil, tuning, HaloInternals::exchange(halo),
                        FieldInternals::shape(out).fold, run);
}

/// A plan's halos, one for each parity and number of components, made on first use.
template <class F, class Operation = Unchanged>
class HaloCache {
 public:
  HaloCache(const typename F::execution_space& exec, const HaloOptions& options)
      : m_exec(exec), m_options(options) {}

  /// Collective on first use.
  Halo<F, Operation>& of(const F& field, Parity parity) {
    m_options.parity = parity;
    return m_halos.try_emplace({parity, field.components()}, m_exec, field, m_options)
        .first->second;
  }

 private:
  typename F::execution_space m_exec;
  HaloOptions m_options;
  std::map<std::pair<Parity, int>, Halo<F, Operation>> m_halos;
};

}  // namespace quarkos::detail
