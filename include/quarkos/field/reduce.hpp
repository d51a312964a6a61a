#pragma once

#include <complex>

#include <quarkos/field/field.hpp>
#include <quarkos/lattice/sweep.hpp>

namespace quarkos {
namespace detail {

template <class A, class B>
struct InnerProduct {
  A a;
  B b;
  int components;

  KOKKOS_FUNCTION Kokkos::Array<double, 2> operator()(const Coords& x) const {
    Complex<double> sum{};
    for (int c = 0; c < components; ++c) {
      sum = sum + inner(convert<double>(a(x, c)), convert<double>(b(x, c)));
    }
    return {sum.re, sum.im};
  }
};

/// Checks that two fields match, and gives the interior sites that both hold.
Sweep common_sites(const char* call, const FieldBase& a, const FieldBase& b);

}  // namespace detail

/// Σ a†b, or Σ tr(a†b), over the components and the sites that both fields hold on all ranks.
/// It is taken in double, and its bits do not depend on the rank grid or the threads.
template <class Kind, class FormatA, class FormatB, class Space>
std::complex<double> inner_product(const ExecutionSpace<Space>& exec,
                                   const Field<Kind, FormatA, Space>& a,
                                   const Field<Kind, FormatB, Space>& b) {
  using A = Field<Kind, FormatA, Space>;
  using B = Field<Kind, FormatB, Space>;
  const Work work{4.0 * Kind::reals * a.components(),
                  (detail::record_bytes<A> + detail::record_bytes<B>)*a.components()};
  const auto [re, im] = detail::sum_over_sites<2>(
      exec, a.lattice(), {"quarkos::inner_product", work},
      detail::common_sites("inner_product", a, b),
      detail::InnerProduct<typename A::raw_accessor_type, typename B::raw_accessor_type>{
          a.raw_accessor(), b.raw_accessor(), a.components()});
  return {re, im};
}

/// inner_product(a, a)
template <class Kind, class Format, class Space>
double norm2(const ExecutionSpace<Space>& exec, const Field<Kind, Format, Space>& a) {
  return inner_product(exec, a, a).real();
}

}  // namespace quarkos
