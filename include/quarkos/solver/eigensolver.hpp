#pragma once

/// \file
/// The lowest modes of an operator, by subspace iteration with Chebyshev filters. All calls are
/// collective, and throw NotConverged if they miss their tolerance.

#include <quarkos/solver/conjugate_gradients.hpp>
#include <quarkos/solver/staggered.hpp>

namespace quarkos {
namespace detail {

/// `Low` is `F`, or the same in float.
template <class F, class Low>
Modes<F> lowest_modes(const typename F::execution_space& exec, const Operator<F>& a,
                      const Operator<Low>& sloppy, const FieldBase& like,
                      const EigenOptions& options);

template <class F>
Modes<F> modes_spanned_by(const typename F::execution_space& exec, const Operator<F>& a,
                          const F& vectors);

/// D of each vector, once the modes have proved to be this operator's.
template <class Vector>
Vector hopped(const StaggeredCalls<Vector>& dslash, const AnyModes<Vector>& modes);

template <class Dslash>
concept ExactDslash = std::is_same_v<typename Dslash::precision_type, double>;

template <class Dslash>
using PlainVector = VectorField<typename Dslash::Vector::real_type, typename Dslash::space_type>;

}  // namespace detail

/// Of your own operator in double, on the sites that the source `like` holds. Most of the work is
/// done with `sloppy`, the same operator on fields in float or double.
template <PositiveOperator A, PositiveOperator Sloppy, class F = typename A::field_type>
Modes<F> lowest_modes(const typename F::execution_space& exec, A& a, Sloppy& sloppy,
                      const FieldBase& like, const EigenOptions& options) {
  static_assert(std::is_same_v<typename F::format_type, double> &&
                    DoubleOrFloat<typename Sloppy::field_type::format_type>,
                "quarkos::lowest_modes needs an operator on fields in double, and a second one on "
                "fields in double or float");
  return detail::lowest_modes(exec, detail::operator_of(a), detail::operator_of(sloppy), like,
                              options);
}

/// Of −D² on the sites of one parity. Most of the work is done with `sloppy`, the same operator in
/// any precision.
template <detail::ExactDslash Dslash, class SloppyDslash>
Modes<typename Dslash::Vector> lowest_modes(Dslash& dslash, SloppyDslash& sloppy, Parity parity,
                                            const EigenOptions& options) {
  using Vector = typename Dslash::Vector;
  const detail::StaggeredCalls<Vector> exact(dslash);
  const detail::StaggeredCalls<detail::PlainVector<SloppyDslash>> quick(sloppy);
  detail::require_one_parity("lowest_modes", exact.lattice, parity);
  const auto like =
      detail::make_collectively<Vector>(exact.exec, exact.lattice, {.parity = parity});
  return detail::lowest_modes(exact.exec, exact.minus_square(), quick.minus_square(), like,
                              options);
}

/// The modes of −D² that are the best combinations of these components, which are independent and
/// on one parity. The field becomes their `vectors`.
template <detail::ExactDslash Dslash>
Modes<typename Dslash::Vector> modes_spanned_by(Dslash& dslash,
                                                const typename Dslash::Vector& vectors) {
  const detail::StaggeredCalls<typename Dslash::Vector> exact(dslash);
  detail::require_one_parity("modes_spanned_by", exact.lattice, vectors.parity());
  return detail::modes_spanned_by(exact.exec, exact.minus_square(), vectors);
}

/// D v / √λ for each mode of −D², in double. Its residual is up to √(‖D²‖ / λ) times that of v.
template <detail::ExactDslash Dslash, class F>
Modes<typename Dslash::Vector> on_other_parity(Dslash& dslash, const Modes<F>& modes) {
  using Vector = typename Dslash::Vector;
  const detail::StaggeredCalls<Vector> exact(dslash);
  Modes<Vector> mapped =
      modes_spanned_by(dslash, detail::hopped(exact, detail::AnyModes<F>(modes)));
  mapped.origin = modes.origin;
  return mapped;
}

}  // namespace quarkos
