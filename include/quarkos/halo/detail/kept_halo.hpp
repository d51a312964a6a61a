#pragma once

/// \file
/// Halos that the lattice keeps, so that loops and plans share their buffers.

#include <quarkos/halo/halo.hpp>
#include <quarkos/lattice/detail/kept.hpp>

namespace quarkos::detail {

template <class F, class Operation>
struct KeptHalo {
  typename F::execution_space exec;
  int components;
  int number;
  Halo<F, Operation> halo;
};

/// Collective on first use. Halos that are in flight together need different `number`s.
template <class Operation = Unchanged, class F>
inline Halo<F, Operation>& kept_halo(const typename F::execution_space& exec, const F& like,
                                     const HaloOptions& options, int number = 0) {
  using Entry = KeptHalo<F, Operation>;
  const auto fits = [&](const Entry& entry) {
    return entry.number == number && entry.components == like.components() &&
           HaloInternals::exchange(entry.halo).options() == options &&
           same_instance(entry.exec, exec);
  };
  const auto make = [&] { return Entry{exec, like.components(), number, {exec, like, options}}; };
  return kept_by(like.lattice()).template find<Entry>(fits, make).halo;
}

template <class F, class Key>
struct KeptPartialHalo {
  typename F::execution_space exec;
  Key key;
  Halo<F> halo;
};

/// For the components of a border that a plan's stencil reads. The `key` tells apart the shapes and
/// the choices for one type of field. Collective on first use.
template <class F, class Key>
inline Halo<F>& kept_partial_halo(const typename F::execution_space& exec, const F& like,
                                  const Key& key, Corners corners, const ComponentsAcross& across) {
  using Entry = KeptPartialHalo<F, Key>;
  const auto fits = [&](const Entry& entry) {
    return entry.key == key && same_instance(entry.exec, exec);
  };
  const auto make = [&] {
    const HaloOptions options{like.border(), like.border(), corners, like.parity()};
    return Entry{exec, key, HaloInternals::of_some_components(exec, like, options, across)};
  };
  return kept_by(like.lattice()).template find<Entry>(fits, make).halo;
}

/// fill_border() for repeated use.
template <class F>
inline void exchange_border(const typename F::execution_space& exec, const F& field) {
  kept_halo(exec, field, {field.border(), field.border(), Corners::all, field.parity()})
      .exchange(field);
}

}  // namespace quarkos::detail
