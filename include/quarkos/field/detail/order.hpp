#pragma once

/// \file
/// Goes through the sites of a field in the way that its layout wants.

#include <quarkos/field/field.hpp>
#include <quarkos/lattice/detail/sweep.hpp>

namespace quarkos::detail {

template <class Exec, class F>
using OrderFor =
    std::conditional_t<decltype(F::raw_accessor_type::storage)::has_packs && is_host<Exec>,
                       InPacks<typename F::real_type>, OneByOne>;

template <class Order, class F>
inline Fold fold_for(const F& field) {
  if constexpr (std::is_same_v<Order, OneByOne>) {
    return unfolded(field.lattice());
  } else {
    return FieldInternals::shape(field).fold;
  }
}

/// For copies, whose other side may be no field, and so cannot be declared to a loop.
template <class Exec, class F, class Kernel>
inline void sweep_field(const Exec& exec, const F& field, const KernelInfo& info,
                        const Sweep& sweep, const Kernel& kernel) {
  using Order = OrderFor<Exec, F>;
  run_sweep<Order>(exec, field.lattice(), fold_for<Order>(field), info, sweep, kernel);
}

}  // namespace quarkos::detail
