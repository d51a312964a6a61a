#pragma once

#include <complex>

#include <quarkos/field/copy.hpp>
#include <quarkos/kernel/sums.hpp>

namespace quarkos {
namespace detail {

/// A real or complex number as a tensor, and a tensor as it is.
template <class Value>
KOKKOS_FORCEINLINE_FUNCTION auto as_tensor(const Value& value) {
  if constexpr (TensorLike<Value>) {
    return value;
  } else if constexpr (requires { value.im; }) {
    return Tensor<decltype(value.im), 1, 1>{{value}};
  } else {
    return Tensor<Value, 1, 1>{{{value, Value(0)}}};
  }
}

struct InnerProduct {
  template <class X, class A, class B>
  KOKKOS_FORCEINLINE_FUNCTION auto operator()(const X& x, const A& a, const B& b) const {
    Complex<typename X::Double> sum{};
    for (int c = 0; c < a.components(); ++c) {
      sum = sum + inner(as_tensor(convert<double>(a(x, c))), as_tensor(convert<double>(b(x, c))));
    }
    return sum;
  }
};

struct Norm2 {
  template <class X, class A>
  KOKKOS_FORCEINLINE_FUNCTION auto operator()(const X& x, const A& a) const {
    typename X::Double sum(0);
    for (int c = 0; c < a.components(); ++c) sum = sum + norm2(as_tensor(convert<double>(a(x, c))));
    return sum;
  }
};

}  // namespace detail

/// Σ a†b, or Σ tr(a†b), over the components and the sites that both fields hold on all ranks.
/// It is taken in double, and its bits do not depend on the rank grid or the threads.
template <class Kind, class FormatA, class FormatB, class Space>
inline std::complex<double> inner_product(const ExecutionSpace<Space>& exec,
                                          const Field<Kind, FormatA, Space>& a,
                                          const Field<Kind, FormatB, Space>& b) {
  const Parity parity = detail::common_sites("inner_product", a, b).parity;
  return sum_sites(exec, {"quarkos::inner_product", {4.0 * Kind::reals * a.components()}},
                   all_sites(a.lattice(), parity), read(a), read(b), detail::InnerProduct{});
}

/// The real inner_product(a, a).
template <class Kind, class Format, class Space>
inline double norm2(const ExecutionSpace<Space>& exec, const Field<Kind, Format, Space>& a) {
  return sum_sites(exec, {"quarkos::norm2", {2.0 * Kind::reals * a.components()}},
                   all_sites(a.lattice(), a.parity()), read(a), detail::Norm2{});
}

}  // namespace quarkos
