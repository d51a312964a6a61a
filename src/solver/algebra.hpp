#pragma once

/// \file
/// The solvers' vector kernels. Sums are of this rank's sites, for the caller to add up together.

#include <cfloat>

#include <quarkos/kernel/for_each.hpp>
#include <quarkos/kernel/sums.hpp>

namespace quarkos::detail {

/// The sites and components of one system of equations.
struct Part {
  Parity parity;
  int first;
  int count;
};

/// Re a†b, in half the operations of inner().
template <class Value>
KOKKOS_FORCEINLINE_FUNCTION auto real_inner(const Value& a, const Value& b) {
  typename Value::Number of_re(0.0F);
  typename Value::Number of_im(0.0F);
  QUARKOS_UNROLL
  for (int i = 0; i < Value::size; ++i) {
    of_re = fused(a[i].re, b[i].re, of_re);
    of_im = fused(a[i].im, b[i].im, of_im);
  }
  return of_re + of_im;
}

struct Combine {
  double a, b;
  int first_component;

  template <class X, class Out, class First, class Second>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const X& x, int task, const Out& out,
                                              const First& first, const Second& second) const {
    using T = typename X::Number;
    const int c = first_component + task;
    decltype(first(x)) sum{};
    if (a != 0) sum = broadcast<T>(a) * first(x, c);
    if (b != 0) add_scaled(sum, broadcast<T>(b), second(x, c));
    out.store(x, c, sum);
  }
};

template <class Real>
struct Advance {
  Real step, of_residual, of_direction;
  int first_component;

  template <class X, class Solution, class P, class R>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const X& x, int task, const Solution& solution,
                                              const P& direction, const R& residual) const {
    const int c = first_component + task;
    const auto p = direction(x, c);
    if (step != 0) {
      auto moved = solution(x, c);
      add_scaled(moved, step, p);
      solution.store(x, c, moved);
    }
    auto next = of_direction * p;
    add_scaled(next, of_residual, residual(x, c));
    direction.store(x, c, next);
  }
};

struct RealInner {
  Part part;

  template <class X, class Vector>
  KOKKOS_FORCEINLINE_FUNCTION auto operator()(const X& x, const Vector& a, const Vector& b) const {
    typename X::Number sum(0);
    for (int c = part.first; c < part.first + part.count; ++c)
      sum = sum + real_inner(a(x, c), b(x, c));
    return sum;
  }
};

struct NormInDouble {
  Part part;

  template <class X, class Vector>
  KOKKOS_FORCEINLINE_FUNCTION auto operator()(const X& x, const Vector& a) const {
    typename X::Double sum(0);
    typename X::Double largest(0);
    for (int c = part.first; c < part.first + part.count; ++c) {
      const auto value = convert<double>(a(x, c));
      sum = sum + norm2(value);
      QUARKOS_UNROLL
      for (int i = 0; i < value.size; ++i)
        largest = larger(largest, larger_magnitude(value[i].re, value[i].im));
    }
    return select(sum == 0 && largest > 0, DBL_MIN, sum);
  }
};

template <class Real>
struct LowerResidual {
  Real minus_step;
  Part part;

  template <class X, class R, class Q>
  KOKKOS_FORCEINLINE_FUNCTION auto operator()(const X& x, const R& residual, const Q& image) const {
    Kokkos::Array<typename X::Number, 2> sums{};
    for (int c = part.first; c < part.first + part.count; ++c) {
      const auto q = image(x, c);
      auto r = residual(x, c);
      add_scaled(r, minus_step, q);
      residual.store(x, c, r);
      sums[0] = sums[0] + real_inner(r, r);
      sums[1] = sums[1] + real_inner(r, q);
    }
    return sums;
  }
};

template <class F>
Loop vector_loop(const char* name, const Part& part, double flops_per_real, double fields) {
  return {
      name,
      {flops_per_real * F::kind_type::reals * part.count, fields * record_bytes<F> * part.count}};
}

/// out = a first + b second. A field whose factor is 0 is not read.
template <class Exec, class F, class Other>
void combine(const Exec& exec, const Part& part, const F& out, double a, const F& first, double b,
             const Other& second) {
  for_each_site(exec, vector_loop<F>("quarkos::solver::combine", part, 3, 3),
                all_indices(out.lattice(), part.count, part.parity), write(out),
                read(first, in_place), read(second, in_place), Combine{a, b, part.first});
}

template <class Exec, class F>
void set_to_zero(const Exec& exec, const Part& part, const F& out) {
  combine(exec, part, out, 0, out, 0, out);
}

/// solution += step direction, then direction = of_residual residual + of_direction direction.
template <class Exec, class Solution, class F>
void advance(const Exec& exec, const Part& part, const Solution& solution, double step,
             const F& direction, double of_residual, const F& residual, double of_direction) {
  using Real = typename F::real_type;
  for_each_site(exec, vector_loop<F>("quarkos::solver::advance", part, 5, 5),
                all_indices(solution.lattice(), part.count, part.parity), update(solution),
                update(direction), read(residual),
                Advance<Real>{static_cast<Real>(step), static_cast<Real>(of_residual),
                              static_cast<Real>(of_direction), part.first});
}

/// Re a†b, with each site's term in the fields' precision.
template <class Exec, class F>
BinnedSum real_inner(const Exec& exec, const Part& part, const F& a, const F& b) {
  return local_sums(exec, vector_loop<F>("quarkos::solver::inner", part, 2, 2),
                    all_sites(a.lattice(), part.parity), read(a), read(b), RealInner{part})
      .sums[0];
}

/// a†a in double. It is 0 only if the field is.
template <class Exec, class F>
BinnedSum norm2_in_double(const Exec& exec, const Part& part, const F& a) {
  return local_sums(exec, vector_loop<F>("quarkos::solver::norm", part, 2, 1),
                    all_sites(a.lattice(), part.parity), read(a), NormInDouble{part})
      .sums[0];
}

/// residual −= step image. Gives residual†residual and Re residual†image.
template <class Exec, class F>
Sums<2> lower_residual(const Exec& exec, const Part& part, const F& residual, double step,
                       const F& image) {
  using Real = typename F::real_type;
  return local_sums(exec, vector_loop<F>("quarkos::solver::lower_residual", part, 6, 3),
                    all_sites(image.lattice(), part.parity), update(residual), read(image),
                    LowerResidual<Real>{static_cast<Real>(-step), part});
}

}  // namespace quarkos::detail
