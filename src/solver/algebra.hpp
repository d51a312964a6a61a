#pragma once

/// \file
/// The solvers' vector kernels. Sums are of this rank's sites, for the caller to add up together.

#include <cfloat>

#include <quarkos/field/field.hpp>
#include <quarkos/field/for_each.hpp>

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

/// A value of any precision in that of `Like`. Packs come converted already.
template <class Like, class Value>
KOKKOS_FORCEINLINE_FUNCTION Like converted(const Value& value) {
  if constexpr (std::is_same_v<Like, Value>) {
    return value;
  } else {
    return convert<typename Like::Number>(value);
  }
}

template <class Out, class In>
struct Combine {
  Out out;
  double a;
  Out first;
  double b;
  In second;
  int first_component;

  template <class Site>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Site& x, int task) const {
    using Value = decltype(out(x));
    using T = typename Value::Number;
    const int c = first_component + task;
    Value sum{};
    if (a != 0) sum = broadcast<T>(a) * read_local(first, x, c);
    if (b != 0) add_scaled(sum, broadcast<T>(b), converted<Value>(second(x, c)));
    write_local(out, x, c, sum);
  }
};

template <class Solution, class Vector>
struct Advance {
  using Real = typename Vector::Real;
  Solution solution;
  Vector direction;
  Vector residual;
  Real step, of_residual, of_direction;
  int first_component;

  template <class Site>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Site& x, int task) const {
    const int c = first_component + task;
    const auto p = read_local(direction, x, c);
    if (step != 0) {
      auto moved = read_local(solution, x, c);
      add_scaled(moved, step, p);
      write_local(solution, x, c, moved);
    }
    auto next = of_direction * p;
    add_scaled(next, of_residual, read_local(residual, x, c));
    write_local(direction, x, c, next);
  }
};

template <class Vector>
struct RealInner {
  Vector a;
  Vector b;
  Part part;

  template <class Site>
  KOKKOS_FORCEINLINE_FUNCTION auto operator()(const Site& x) const {
    Record<typename decltype(a(x))::Number, 1> sums{};
    for (int c = part.first; c < part.first + part.count; ++c) {
      sums[0] = sums[0] + real_inner(read_local(a, x, c), read_local(b, x, c));
    }
    return sums;
  }
};

template <class Vector>
struct NormInDouble {
  Vector a;
  Part part;

  KOKKOS_FORCEINLINE_FUNCTION Record<double, 1> operator()(const Coords& x) const {
    double sum = 0;
    bool all_zero = true;
    for (int c = part.first; c < part.first + part.count; ++c) {
      const auto value = convert<double>(a(x, c));
      sum += norm2(value);
      QUARKOS_UNROLL
      for (int i = 0; i < value.size; ++i) all_zero &= value[i].re == 0 && value[i].im == 0;
    }
    return {{sum == 0 && !all_zero ? DBL_MIN : sum}};
  }
};

template <class Vector>
struct LowerResidual {
  Vector residual;
  typename Vector::Real minus_step;
  Vector image;
  Part part;

  template <class Site>
  KOKKOS_FORCEINLINE_FUNCTION auto operator()(const Site& x) const {
    Record<typename decltype(image(x))::Number, 2> sums{};
    for (int c = part.first; c < part.first + part.count; ++c) {
      const auto q = read_local(image, x, c);
      auto r = read_local(residual, x, c);
      add_scaled(r, minus_step, q);
      write_local(residual, x, c, r);
      sums[0] = sums[0] + real_inner(r, r);
      sums[1] = sums[1] + real_inner(r, q);
    }
    return sums;
  }
};

template <class F>
KernelInfo vector_work(const char* name, const Part& part, double flops_per_real, double fields) {
  return {
      name,
      {flops_per_real * F::kind_type::reals * part.count, fields * record_bytes<F> * part.count}};
}

inline Sweep sweep_of(const FieldBase& field, const Part& part) {
  return {field.lattice().geometry().local_box(), part.parity, part.count};
}

/// out = a first + b second. A field whose factor is 0 is not read.
template <class Exec, class F, class Other>
void combine(const Exec& exec, const Part& part, const F& out, double a, const F& first, double b,
             const Other& second) {
  for_each(exec, out, vector_work<F>("quarkos::solver::combine", part, 3, 3), sweep_of(out, part),
           Combine<typename F::raw_accessor_type, typename Other::raw_accessor_type>{
               out.raw_accessor(), a, first.raw_accessor(), b, second.raw_accessor(), part.first});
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
  for_each(exec, direction, vector_work<F>("quarkos::solver::advance", part, 5, 5),
           sweep_of(direction, part),
           Advance<typename Solution::raw_accessor_type, typename F::raw_accessor_type>{
               solution.raw_accessor(), direction.raw_accessor(), residual.raw_accessor(),
               static_cast<Real>(step), static_cast<Real>(of_residual),
               static_cast<Real>(of_direction), part.first});
}

/// Re a†b, with each site's term in the fields' precision.
template <class Exec, class F>
BinnedSum real_inner(const Exec& exec, const Part& part, const F& a, const F& b) {
  return local_sums<1>(
             exec, a, vector_work<F>("quarkos::solver::inner", part, 2, 2), sweep_of(a, part),
             RealInner<typename F::raw_accessor_type>{a.raw_accessor(), b.raw_accessor(), part})
      .sums[0];
}

/// a†a in double. It is 0 only if the field is.
template <class Exec, class F>
BinnedSum norm2_in_double(const Exec& exec, const Part& part, const F& a) {
  return sum_on_this_rank<1>(exec, a.lattice(), vector_work<F>("quarkos::solver::norm", part, 2, 1),
                             sweep_of(a, part),
                             NormInDouble<typename F::raw_accessor_type>{a.raw_accessor(), part})
      .sums[0];
}

/// residual −= step image. Gives residual†residual and Re residual†image.
template <class Exec, class F>
Sums<2> lower_residual(const Exec& exec, const Part& part, const F& residual, double step,
                       const F& image) {
  return local_sums<2>(exec, residual,
                       vector_work<F>("quarkos::solver::lower_residual", part, 6, 3),
                       sweep_of(residual, part),
                       LowerResidual<typename F::raw_accessor_type>{
                           residual.raw_accessor(), static_cast<typename F::real_type>(-step),
                           image.raw_accessor(), part});
}

}  // namespace quarkos::detail
