#pragma once

/// \file
/// Products of links along paths whose steps are chosen at run time. A step is 2 × axis, plus 1 if
/// it goes backwards.

#include "kernel/operand.hpp"

namespace quarkos::detail {

inline constexpr int step_count = 8;

KOKKOS_FORCEINLINE_FUNCTION int forwards_along(int axis) { return 2 * axis; }
KOKKOS_FORCEINLINE_FUNCTION int axis_of(int step) { return step >> 1; }
KOKKOS_FORCEINLINE_FUNCTION bool goes_backwards(int step) { return (step & 1) != 0; }
KOKKOS_FORCEINLINE_FUNCTION int reversed(int step) { return step ^ 1; }

template <class Site>
KOKKOS_FORCEINLINE_FUNCTION Site after(const Site& x, int step) {
  return hop(x, axis_of(step), goes_backwards(step) ? -1 : 1);
}

/// out = a b, with no temporary.
template <class Out, class A, class B>
KOKKOS_FORCEINLINE_FUNCTION void set_product(Out& out, const A& a, const B& b) {
  multiply<false, A::adjoined, B::adjoined>(out, a.stored(), b.stored());
}

template <class Accessor>
struct Walker {
  const Accessor& links;

  /// Calls `use(link)` with the link that leaves x by `step`.
  template <class Site, class Use>
  KOKKOS_FORCEINLINE_FUNCTION void with_link(const Site& x, int step, const Use& use) const {
    const int axis = axis_of(step);
    branch(x, goes_backwards(step), [&](auto backwards) {
      use(operand(links, hop(x, axis, backwards ? -1 : 0), axis, backwards));
    });
  }

  /// The path of two steps from x.
  template <class Site>
  KOKKOS_FORCEINLINE_FUNCTION auto path(const Site& x, int first, int second) const {
    decltype(links(x)) product;
    with_link(x, first, [&](const auto& left) {
      with_link(after(x, first), second,
                [&](const auto& right) { set_product(product, left, right); });
    });
    return product;
  }

  /// The path of three steps from x.
  template <class Site>
  KOKKOS_FORCEINLINE_FUNCTION auto path(const Site& x, int first, int second, int third) const {
    const auto start = path(x, first, second);
    decltype(links(x)) product;
    with_link(after(after(x, first), second), third,
              [&](const auto& link) { set_product(product, start, link); });
    return product;
  }
};

}  // namespace quarkos::detail
