#pragma once

/// \file
/// Real functions and choices, for a kernel's numbers: plain ones on a GPU, and SIMD packs on a
/// host.

#include <cmath>
#include <concepts>
#include <type_traits>

#include <quarkos/algebra/color.hpp>

namespace quarkos {
namespace detail {

template <class T>
concept RealNumber = std::floating_point<T> || is_pack<T>;

/// What a comparison of packs gives: 1 in the lanes where it holds, and 0 in the others.
template <class P>
struct Mask {
  P holds;

  KOKKOS_FORCEINLINE_FUNCTION Mask operator!() const { return {P(1) - holds}; }
  KOKKOS_FORCEINLINE_FUNCTION friend Mask operator&&(const Mask& a, const Mask& b) {
    return {a.holds * b.holds};
  }
  KOKKOS_FORCEINLINE_FUNCTION friend Mask operator||(const Mask& a, const Mask& b) {
    return {larger(a.holds, b.holds)};
  }
  KOKKOS_FORCEINLINE_FUNCTION Mask(const P& ones) : holds(ones) {}
  /// For a condition that all lanes share.
  KOKKOS_FORCEINLINE_FUNCTION Mask(std::same_as<bool> auto all) : holds(all ? 1 : 0) {}
};

/// The pack among two types, or else their common type.
template <class A, class B>
using Common = typename std::conditional_t<
    is_pack<A>, std::type_identity<A>,
    std::conditional_t<is_pack<B>, std::type_identity<B>, std::common_type<A, B>>>::type;

template <class A, class B>
concept ComparedAsPacks = (is_pack<A> && (Arithmetic<B> || std::same_as<A, B>)) ||
                          (is_pack<B> && Arithmetic<A>);

// As for numbers, only != holds for NaN.

template <class A, class B>
requires ComparedAsPacks<A, B> KOKKOS_FORCEINLINE_FUNCTION auto operator>=(const A& a, const B& b) {
  using P = Common<A, B>;
  return Mask<P>(if_at_least(P(a), P(b), P(1), P(0)));
}
template <class A, class B>
requires ComparedAsPacks<A, B> KOKKOS_FORCEINLINE_FUNCTION auto operator<=(const A& a, const B& b) {
  return b >= a;
}
template <class A, class B>
requires ComparedAsPacks<A, B> KOKKOS_FORCEINLINE_FUNCTION auto operator>(const A& a, const B& b) {
  return a >= b && !(b >= a);
}
template <class A, class B>
requires ComparedAsPacks<A, B> KOKKOS_FORCEINLINE_FUNCTION auto operator<(const A& a, const B& b) {
  return b > a;
}
template <class A, class B>
requires ComparedAsPacks<A, B> KOKKOS_FORCEINLINE_FUNCTION auto operator==(const A& a, const B& b) {
  return a >= b && b >= a;
}
template <class A, class B>
requires ComparedAsPacks<A, B> KOKKOS_FORCEINLINE_FUNCTION auto operator!=(const A& a, const B& b) {
  return !(a >= b && b >= a);
}

template <class T>
inline constexpr int lanes_of = 1;
template <class T, int Lanes>
inline constexpr int lanes_of<Pack<T, Lanes>> = Lanes;

}  // namespace detail

/// `a` at the sites where a comparison holds, and `b` at the others. Both are computed.
template <class A, class B>
KOKKOS_FORCEINLINE_FUNCTION auto select(bool holds, const A& a, const B& b) {
  using Result = detail::Common<A, B>;
  return holds ? Result(a) : Result(b);
}
template <class P, class A, class B>
KOKKOS_FORCEINLINE_FUNCTION auto select(const detail::Mask<P>& mask, const A& a, const B& b) {
  if constexpr (detail::TensorLike<A>) {
    return detail::tabulate<detail::TensorOf<A>>(
        [&](int i, int j) { return select(mask, a(i, j), b(i, j)); });
  } else if constexpr (requires { a.im; }) {
    return A{select(mask, a.re, b.re), select(mask, a.im, b.im)};
  } else {
    using Result = detail::Common<detail::Common<A, B>, P>;
    return if_at_least(convert<detail::LaneOf<Result>>(mask.holds), Result(1), Result(a),
                       Result(b));
  }
}

// Each lane gets the bits that the standard function gives for it.
#define QUARKOS_REAL_FUNCTION(name)                              \
  template <detail::RealNumber T>                                \
  KOKKOS_FORCEINLINE_FUNCTION T name(T a) {                      \
    for (int i = 0; i < detail::lanes_of<T>; ++i)                \
      detail::set_lane(a, i, std::name(detail::get_lane(a, i))); \
    return a;                                                    \
  }                                                              \
  namespace detail {                                             \
  using quarkos::name;                                           \
  }
#define QUARKOS_REAL_FUNCTION_OF_TWO(name)                                               \
  template <detail::RealNumber T>                                                        \
  KOKKOS_FORCEINLINE_FUNCTION T name(T a, const std::type_identity_t<T>& b) {            \
    for (int i = 0; i < detail::lanes_of<T>; ++i)                                        \
      detail::set_lane(a, i, std::name(detail::get_lane(a, i), detail::get_lane(b, i))); \
    return a;                                                                            \
  }                                                                                      \
  namespace detail {                                                                     \
  using quarkos::name;                                                                   \
  }

QUARKOS_REAL_FUNCTION(sqrt)
QUARKOS_REAL_FUNCTION(cbrt)
QUARKOS_REAL_FUNCTION(exp)
QUARKOS_REAL_FUNCTION(log)
QUARKOS_REAL_FUNCTION(sin)
QUARKOS_REAL_FUNCTION(cos)
QUARKOS_REAL_FUNCTION(tan)
QUARKOS_REAL_FUNCTION(asin)
QUARKOS_REAL_FUNCTION(acos)
QUARKOS_REAL_FUNCTION(atan)
QUARKOS_REAL_FUNCTION(sinh)
QUARKOS_REAL_FUNCTION(cosh)
QUARKOS_REAL_FUNCTION(tanh)
QUARKOS_REAL_FUNCTION(asinh)
QUARKOS_REAL_FUNCTION(acosh)
QUARKOS_REAL_FUNCTION(atanh)
QUARKOS_REAL_FUNCTION(fabs)
QUARKOS_REAL_FUNCTION(floor)
QUARKOS_REAL_FUNCTION_OF_TWO(pow)
QUARKOS_REAL_FUNCTION_OF_TWO(atan2)
QUARKOS_REAL_FUNCTION_OF_TWO(hypot)
QUARKOS_REAL_FUNCTION_OF_TWO(fmin)
QUARKOS_REAL_FUNCTION_OF_TWO(fmax)

#undef QUARKOS_REAL_FUNCTION
#undef QUARKOS_REAL_FUNCTION_OF_TWO

}  // namespace quarkos
