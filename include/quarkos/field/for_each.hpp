#pragma once

/// \file
/// Runs a kernel on the sites of a field, in the way that its layout wants.

#include <quarkos/field/field.hpp>
#include <quarkos/lattice/sweep.hpp>
#include <quarkos/lattice/tuned_sweep.hpp>

namespace quarkos::detail {

/// Runs `kernel(site, task)` over a sweep in the order that suits `field`: on packs if its layout
/// is folded, and otherwise on single sites.
template <class Exec, class F, class Kernel>
void for_each(const Exec& exec, const F& field, const KernelInfo& info, const Sweep& sweep,
              const Kernel& kernel) {
  if constexpr (decltype(F::raw_accessor_type::storage)::has_packs && is_host<Exec>) {
    for_each_pack<typename F::real_type>(exec, field.lattice(), FieldInternals::shape(field).fold,
                                         info, sweep, kernel);
  } else {
    for_each_site(exec, field.lattice(), info, sweep, kernel);
  }
}

/// The start of a kernel's key: the formats and shapes of the fields that set its speed. It
/// holds only what ranks agree on, so a collective choice can use it.
template <class... Fields>
Tuning tuning_for(const Fields&... fields) {
  Tuning tuning;
  (tuning.with("precision", static_cast<int>(8 * sizeof(typename Fields::stored_type)))
       .with("reals", Fields::record_size)
       .with("components", fields.components()),
   ...);
  return tuning;
}

/// for_each() with the teams and the tiles that the tuner finds fastest. Its first call runs the
/// kernel many times, so `tuning` must restore whatever a second run would change.
template <class Exec, class F, class Kernel>
void for_each(const Exec& exec, const F& field, const KernelInfo& info, const Sweep& sweep,
              const Kernel& kernel, Tuning tuning) {
  tuning.with("border", field.border().sum());
  constexpr bool on_packs = decltype(F::raw_accessor_type::storage)::has_packs && is_host<Exec>;
  const Lattice& lattice = field.lattice();
  const Fold fold = on_packs ? FieldInternals::shape(field).fold : unfolded(lattice);
  run_tuned_sweep(
      InstanceOf<Exec>(exec), lattice, info.name, tuning, sweep, fold, team_limits<Exec, Kernel>,
      [&](const Sweep& tiled, [[maybe_unused]] const TeamShape& shape) {
        if constexpr (on_packs) {
          for_each_pack<typename F::real_type>(exec, lattice, fold, info, tiled, kernel);
        } else {
          for_each_site(exec, lattice, info, tiled, kernel, shape);
        }
      });
}

/// This rank's sums of the N numbers that `kernel(site)` returns, in the same way.
template <int N, class Exec, class F, class Kernel>
Sums<N> local_sums(const Exec& exec, const F& field, const KernelInfo& info, const Sweep& sweep,
                   const Kernel& kernel) {
  if constexpr (decltype(F::raw_accessor_type::storage)::has_packs && is_host<Exec>) {
    return sum_packs_on_this_rank<N, typename F::real_type>(
        exec, field.lattice(), FieldInternals::shape(field).fold, info, sweep, kernel);
  } else {
    return sum_on_this_rank<N>(exec, field.lattice(), info, sweep, kernel);
  }
}

}  // namespace quarkos::detail
