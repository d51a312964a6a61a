#pragma once

/// \file
/// The solvers' vector kernels.

#include <cfloat>

#include <quarkos/kernel/for_each.hpp>
#include <quarkos/kernel/sums.hpp>

#include "solver/recurrence.hpp"

namespace quarkos::detail {

/// How the fields of a solve hold its sources.
struct Slots {
  Parity parity;
  int size;  ///< the components of one source

  KOKKOS_FORCEINLINE_FUNCTION int first(int slot) const { return slot * size; }
  KOKKOS_FORCEINLINE_FUNCTION int end(int slot) const { return (slot + 1) * size; }
  KOKKOS_FORCEINLINE_FUNCTION int of(int component) const {
    return size == 1 ? component : component / size;
  }
};

/// The whole of a field as its only slot.
inline Slots whole(const FieldBase& field) { return {field.parity(), field.components()}; }

template <class F>
Loop vector_loop(const char* name, int components, double flops_per_real, double bytes) {
  return {name, {flops_per_real * F::kind_type::reals * components, bytes * components}};
}

/// sum += Re a†b, in half the operations of inner().
template <class Number, class Value>
KOKKOS_FORCEINLINE_FUNCTION void add_real_inner(Number& sum, const Value& a, const Value& b) {
  QUARKOS_UNROLL
  for (int i = 0; i < Value::size; ++i) sum = fused(a[i].im, b[i].im, fused(a[i].re, b[i].re, sum));
}

struct Combine {
  double a, b;
  int to, from;

  template <class X, class Out, class In>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const X& x, int c, const Out& out,
                                              const In& in) const {
    using T = typename X::Number;
    decltype(out(x)) sum{};
    if (a != 0) sum = broadcast<T>(a) * out(x, to + c);
    if (b != 0) add_scaled(sum, broadcast<T>(b), in(x, from + c));
    out.store(x, to + c, sum);
  }
};

/// Slot `to` of `out` becomes a times itself plus b times slot `from` of `in`, and so on for
/// `count` slots. One whose factor is 0 is not read.
template <class Exec, class Out, class In>
void combine(const Exec& exec, const Slots& slots, double a, const Out& out, int to, double b,
             const In& in, int from, int count = 1) {
  const double bytes = (a != 0 ? 2 : 1) * record_bytes<Out> + (b != 0 ? record_bytes<In> : 0);
  for_each_site(exec, vector_loop<Out>("quarkos::solver::combine", count * slots.size, 3, bytes),
                all_indices(out.lattice(), count * slots.size, slots.parity), update(out),
                read(in, in_place), Combine{a, b, slots.first(to), slots.first(from)});
}

/// out = a out + b in
template <class Exec, class Out, class In>
void combine(const Exec& exec, double a, const Out& out, double b, const In& in) {
  combine(exec, whole(out), a, out, 0, b, in, 0);
}

/// It is 0 only if the field is.
struct NormInDouble {
  Slots slots;

  template <class X, class Vector>
  KOKKOS_FORCEINLINE_FUNCTION auto operator()(const X& x, int slot, const Vector& a) const {
    typename X::Double sum(0);
    typename X::Double largest(0);
    for (int c = slots.first(slot); c < slots.end(slot); ++c) {
      const auto value = convert<double>(a(x, c));
      sum = sum + norm2(value);
      QUARKOS_UNROLL
      for (int i = 0; i < value.size; ++i)
        largest = larger(largest, larger_magnitude(value[i].re, value[i].im));
    }
    return select(sum == 0 && largest > 0, DBL_MIN, sum);
  }
};

/// Of each slot. Collective.
template <class Exec, class F>
std::vector<double> norms(const Exec& exec, const Slots& slots, const F& field) {
  std::vector<double> values =
      sum_each(exec, vector_loop<F>("quarkos::solver::norm", field.components(), 2, 0),
               all_indices(field.lattice(), field.components() / slots.size, slots.parity),
               read(field), NormInDouble{slots});
  for (double& value : values) value = std::sqrt(value);
  return values;
}

/// The members of Products, in their order.
struct FindProducts {
  /// So that an H100 holds all the teams of teams_for_a_group() at once.
  using Bounds = Kokkos::LaunchBounds<usual_team_size, 4>;
  Slots slots;

  template <class X, class Vector>
  KOKKOS_FORCEINLINE_FUNCTION auto operator()(const X& x, int slot, const Vector& direction,
                                              const Vector& image, const Vector& residual) const {
    using T = typename X::Number;
    T pp(0), pq(0), qq(0), pr(0), qr(0);  // NOLINT(readability-isolate-declaration)
    for (int c = slots.first(slot); c < slots.end(slot); ++c) {
      const auto p = direction(x, c);
      const auto q = image(x, c);
      const auto r = residual(x, c);
      add_real_inner(pp, p, p);
      add_real_inner(pq, p, q);
      add_real_inner(qq, q, q);
      add_real_inner(pr, p, r);
      add_real_inner(qr, q, r);
    }
    return Kokkos::Array<T, Products::size>{{pp, pq, qq, pr, qr}};
  }
};

/// A Step in the precision of the iteration.
template <class Real>
struct RoundedStep {
  Real length, zeta, turn;

  /// For a correction that is smaller by the factor `scale`.
  static RoundedStep of(const Step& step, double scale) {
    return {static_cast<Real>(step.length / scale), static_cast<Real>(step.zeta),
            static_cast<Real>(step.turn)};
  }
};

template <class Real>
struct LeaderStep {
  bool moves;
  int source;
  double shift;
  Real length = 0;
  Real turn = 0;

  KOKKOS_FORCEINLINE_FUNCTION void take(const Step& step) {
    moves = step.zeta != 0;
    length = static_cast<Real>(step.length);
    turn = static_cast<Real>(step.turn);
  }
};

/// y += length p, and then p = ζ r + turn p.
template <class Real, class X, class Value, class P, class Y>
KOKKOS_FORCEINLINE_FUNCTION void take_step(const RoundedStep<Real>& step, const X& x, int c,
                                           const Value& r, const Value& p, Value y,
                                           const P& direction, const Y& correction) {
  add_scaled(y, step.length, p);
  correction.store(x, c, y);
  auto next = step.turn * p;
  add_scaled(next, step.zeta, r);
  direction.store(x, c, next);
}

/// Moves each leader's residual, and then its correction and direction. Given followers, it also
/// takes their last step, from the residual as it was.
template <class Real>
struct MoveVectors {
  Slots slots;
  /// Unless null, the leaders that move find their steps from these, in place of their own.
  const double* products;

  template <class X, class R, class Q, class Y, class... Followers>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const X& x, int c,
                                              const Table<LeaderStep<Real>>& leaders,
                                              const R& residual, const Q& image, const R& direction,
                                              const Y& correction,
                                              const Followers&... followers) const {
    const int slot = slots.of(c);
    LeaderStep<Real> leader = leaders[slot];
    if (products != nullptr && leader.moves) {
      const Products own = Products::at(products + std::ptrdiff_t{slot} * Products::size);
      leader.take(own.shifted(leader.shift).step());
    }
    if constexpr (sizeof...(Followers) > 0)
      follow(x, slot, c + slots.first(leader.source - slot), residual(x, c), followers...);
    if (!leader.moves) return;

    const auto p = direction(x, c);
    const auto y = correction(x, c);
    auto q = image(x, c);
    auto r = residual(x, c);
    add_scaled(q, static_cast<Real>(leader.shift), p);
    add_scaled(r, -leader.length, q);
    residual.store(x, c, r);
    take_step(RoundedStep<Real>{leader.length, 1, leader.turn}, x, c, r, p, y, direction,
              correction);
  }

  /// Followers have a field for each shift, in which a leader's slot is that of its source.
  template <class X, class Value, class List>
  KOKKOS_FORCEINLINE_FUNCTION static void follow(const X& x, int slot, int c, const Value& r,
                                                 const Table<RoundedStep<Real>>& steps,
                                                 const List& directions, const List& corrections) {
    for (int k = 0; k < directions.size(); ++k) {
      const RoundedStep<Real> step = steps[slot * directions.size() + k];
      if (step.length == 0) continue;
      const auto direction = directions[k];
      const auto correction = corrections[k];
      take_step(step, x, c, r, direction(x, c), correction(x, c), direction, correction);
    }
  }
};

struct Equation {
  double shift;
  double scale;
  int source;
};

/// r = scale (b − image − shift x). Gives its square, and that of its change.
struct ReplaceResidual {
  Slots slots;

  template <class X, class Vector, class R>
  KOKKOS_FORCEINLINE_FUNCTION auto operator()(const X& x, int slot,
                                              const Table<Equation>& equations,
                                              const Vector& source, const Vector& image,
                                              const Vector& solution, const R& residual) const {
    using T = typename X::Number;
    const Equation equation = equations[slot];
    Kokkos::Array<T, 2> sums{};
    for (int c = slots.first(slot); c < slots.end(slot); ++c) {
      auto r = source(x, c + slots.first(equation.source - slot)) - image(x, c);
      add_scaled(r, broadcast<T>(-equation.shift), solution(x, c));
      r = broadcast<T>(equation.scale) * r;
      const auto change = r - residual(x, c);
      residual.store(x, c, r);
      add_real_inner(sums[0], r, r);
      add_real_inner(sums[1], change, change);
    }
    return sums;
  }
};

}  // namespace quarkos::detail
