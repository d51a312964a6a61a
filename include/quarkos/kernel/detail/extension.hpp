#pragma once

#include <type_traits>

#include <quarkos/field/copy.hpp>
#include <quarkos/field/detail/scratch.hpp>
#include <quarkos/halo/detail/kept_halo.hpp>

namespace quarkos::detail {

/// Gives a stencil its input as an `F` with a filled border: the input itself if it is known to be
/// that already, and otherwise a copy in the scratch.
template <class F>
struct Extension {
  using Exec = typename F::execution_space;

  Coords border;
  bool borders_are_filled;

  template <class From>
  bool copies(const From& field) const {
    return !std::is_same_v<From, F> ||
           !at_least(borders_are_filled ? field.border() : Coords{}, border);
  }

  template <class From>
  std::size_t bytes(const Scratch<Exec>& scratch, const From& field) const {
    return copies(field) ? scratch.template size_of_field<F>({.border = border}) : 0;
  }

  /// Collective.
  template <class From>
  F of(const Exec& exec, typename Scratch<Exec>::Frame& frame, const From& field) const {
    if constexpr (std::is_same_v<From, F>) {
      if (!copies(field)) return field;
    }
    F extended = frame.template field<F>({.border = border});
    copy(exec, extended, field);
    exchange_border(exec, extended);
    return extended;
  }
};

}  // namespace quarkos::detail
