#pragma once

/// \file
/// Linear combinations of fields, each in one pass over the sites that its output holds. The output
/// may be one of the inputs. Factors are real, or complex for fields of any complex values.

#include <complex>
#include <type_traits>
#include <vector>

#include <quarkos/kernel/for_each.hpp>

namespace quarkos {
namespace detail {

template <class T>
concept Factor = Arithmetic<T> || AnyOf<T, std::complex<double>, std::complex<float>>;

/// A factor as kernels hold it.
template <class Kind, Factor T>
inline auto factor_for(const T& factor) {
  if constexpr (Arithmetic<T>) {
    return static_cast<double>(factor);
  } else {
    static_assert(!AnyOf<Kind, kind::Reals, kind::Momenta>,
                  "quarkos: real fields and momenta take only real factors");
    return Complex<double>{factor.real(), factor.imag()};
  }
}

/// sum += factor × value
template <class T, class Value, class By>
KOKKOS_FORCEINLINE_FUNCTION void add_multiple(Value& sum, const By& factor, const Value& value) {
  if constexpr (TensorLike<Value>) {
    QUARKOS_UNROLL
    for (int i = 0; i < Value::size; ++i) add_multiple<T>(sum[i], factor, value[i]);
  } else if constexpr (!Arithmetic<By>) {
    add_product(sum, Complex<T>{broadcast<T>(factor.re), broadcast<T>(factor.im)}, value);
  } else if constexpr (requires { value.im; }) {
    add_multiple<T>(sum.re, factor, value.re);
    add_multiple<T>(sum.im, factor, value.im);
  } else {
    sum = fused(broadcast<T>(factor), value, sum);
  }
}

template <class A>
struct Scale {
  A a;

  template <class X, class Out, class In>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const X& x, int c, const Out& out,
                                              const In& in) const {
    decltype(in(x)) sum{};
    add_multiple<typename X::Number>(sum, a, in(x, c));
    out.store(x, c, sum);
  }
};

template <class A>
struct Axpy {
  A a;

  template <class X, class Out, class In>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const X& x, int c, const Out& out,
                                              const In& in) const {
    auto sum = out(x, c);
    add_multiple<typename X::Number>(sum, a, in(x, c));
    out.store(x, c, sum);
  }
};

template <class A, class B>
struct Axpby {
  A a;
  B b;

  template <class X, class Out, class First, class Second>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const X& x, int c, const Out& out, const First& first,
                                              const Second& second) const {
    decltype(first(x)) sum{};
    add_multiple<typename X::Number>(sum, a, first(x, c));
    add_multiple<typename X::Number>(sum, b, second(x, c));
    out.store(x, c, sum);
  }
};

struct Combination {
  template <class X, class Out, class Factors, class Fields>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const X& x, int c, const Out& out,
                                              const Factors& factors, const Fields& fields) const {
    decltype(fields[0](x)) sum{};
    for (int k = 0; k < fields.size(); ++k)
      add_multiple<typename X::Number>(sum, factors[k], fields[k](x, c));
    out.store(x, c, sum);
  }
};

/// Throws unless `in` has the components and the slices of `out`, and the factors that it declares.
void require_addable(const char* call, const FieldBase& out, const FieldBase& in);

template <class Out, class... In>
inline Loop algebra_loop(const char* name, double terms, const Out& out, const In&... in) {
  static_assert((std::is_same_v<typename Out::kind_type, typename In::kind_type> && ...),
                "quarkos: a linear combination needs fields of one kind");
  static_assert(!decltype(Out::raw_accessor_type::codec)::restricted,
                "quarkos: compressed links cannot hold a linear combination");
  (require_addable(name, out, in), ...);
  return {name, {2 * terms * Out::kind_type::reals * out.components()}};
}

}  // namespace detail

/// out = a x
template <detail::AnyField Out, detail::Factor A, detail::AnyField X>
inline void scale(const typename Out::execution_space& exec, const Out& out, A a, const X& x) {
  const auto factor = detail::factor_for<typename Out::kind_type>(a);
  for_each_site(exec, detail::algebra_loop("quarkos::scale", 1, out, x), all_values(out),
                write(out), read(x, in_place),
                detail::Scale<std::decay_t<decltype(factor)>>{factor});
}

/// y += a x
template <detail::AnyField Y, detail::Factor A, detail::AnyField X>
inline void axpy(const typename Y::execution_space& exec, const Y& y, A a, const X& x) {
  const auto factor = detail::factor_for<typename Y::kind_type>(a);
  for_each_site(exec, detail::algebra_loop("quarkos::axpy", 1, y, x), all_values(y), update(y),
                read(x, in_place), detail::Axpy<std::decay_t<decltype(factor)>>{factor});
}

/// out = a x + b y
template <detail::AnyField Out, detail::Factor A, detail::AnyField X, detail::Factor B,
          detail::AnyField Y>
inline void axpby(const typename Out::execution_space& exec, const Out& out, A a, const X& x, B b,
                  const Y& y) {
  auto first = detail::factor_for<typename Out::kind_type>(a);
  auto second = detail::factor_for<typename Out::kind_type>(b);
  for_each_site(exec, detail::algebra_loop("quarkos::axpby", 2, out, x, y), all_values(out),
                write(out), read(x, in_place), read(y, in_place),
                detail::Axpby<decltype(first), decltype(second)>{first, second});
}

/// out = Σ factors[k] fields[k], for fields with the same options.
template <detail::AnyField Out, detail::Factor A = double, detail::AnyField X = Out>
inline void linear_combination(const typename Out::execution_space& exec, const Out& out,
                               const std::vector<A>& factors, const std::vector<X>& fields) {
  const char* name = "quarkos::linear_combination";
  detail::require(!fields.empty() && factors.size() == fields.size(), name, ": there are ",
                  factors.size(), " factors for ", fields.size(),
                  " fields; give one for each, and at least one");
  std::vector<decltype(detail::factor_for<typename Out::kind_type>(A{}))> table;
  table.reserve(factors.size());
  for (const A& factor : factors)
    table.push_back(detail::factor_for<typename Out::kind_type>(factor));
  for_each_site(exec, detail::algebra_loop(name, fields.size(), out, fields.front()),
                all_values(out), write(out), read(table), read(fields, in_place),
                detail::Combination{});
}

}  // namespace quarkos
