#pragma once

#include <memory>
#include <vector>

#include <quarkos/solver/control.hpp>
#include <quarkos/solver/detail/operator.hpp>
#include <quarkos/solver/modes.hpp>

namespace quarkos {

/// A Hermitian operator with no negative eigenvalue, on its `field_type` of vectors or spinors.
///
/// `apply(out, in)` queues out = A in on the solver's instance. The fields hold the sites that the
/// source holds, and have no border. Each component is a source of its own, and their number
/// changes from call to call. Two more members are optional:
///
/// - `static constexpr bool couples_components = true` makes all components one source, as a
///   `parity_5d` does.
/// - `precision_type` names a precision below that of the fields, such as that of links in Half.
template <class A>
concept PositiveOperator = requires(A& a, const typename A::field_type& field) {
  a.apply(field, field);
};

namespace detail {

template <class A>
concept CouplesComponents = A::couples_components;

template <class A>
inline constexpr double accuracy_of_operator = accuracy_of<typename A::field_type::format_type>;
template <class A>
requires requires { typename A::precision_type; }
inline constexpr double accuracy_of_operator<A> = accuracy_of<typename A::precision_type>;

template <PositiveOperator A, class F = typename A::field_type>
Operator<F> operator_of(A& a) {
  return {[&a](const F& out, const F& in, const typename F::memory_type& /*spare*/) {
            a.apply(out, in);
          },
          accuracy_of_operator<A>, false, CouplesComponents<A> ? 0 : 1};
}

}  // namespace detail

/// A plan for conjugate gradients with your own operator, for any number of sources and shifts.
///
/// It refers to the operators that it is given, which must stay where they are. All calls are
/// collective, and throw NotConverged if they miss a tolerance.
template <class F, class SloppyF = F>
class ConjugateGradients {
  static_assert(
      detail::SolverPrecisions<typename F::format_type, typename SloppyF::format_type>,
      "quarkos: a solver works in double or float, and iterates in that or a lower precision");
  static_assert(
      std::is_same_v<typename F::kind_type, kind::Vectors> ||
          (std::is_same_v<typename F::kind_type, kind::Spinors> && QUARKOS_ENABLE_WILSON != 0),
      "quarkos: a solver is compiled for vectors and, with QUARKOS_ENABLE_WILSON, spinors");

 public:
  using Exec = typename F::execution_space;

  template <PositiveOperator A>
  ConjugateGradients(const Exec& exec, const Lattice& lattice, A& a)
      : ConjugateGradients(exec, lattice, a, a) {}

  /// Iterates with `sloppy`, the same operator in a lower precision, and corrects with `a`.
  template <PositiveOperator A, PositiveOperator Sloppy>
  ConjugateGradients(const Exec& exec, const Lattice& lattice, A& a, Sloppy& sloppy)
      : ConjugateGradients(exec, lattice, detail::operator_of(a), detail::operator_of(sloppy)) {}

  ConjugateGradients(ConjugateGradients&&) noexcept;
  ConjugateGradients& operator=(ConjugateGradients&&) noexcept;
  ~ConjugateGradients();

  /// A x = b on the sites that b holds.
  SolverReport solve(const F& x, const F& b, const SolverOptions& options = {}) {
    return solve_shifted({{x, 0}}, b, options);
  }

  /// (A + shift) x = b for shifts in any order. Several shifts take no guess.
  SolverReport solve_shifted(const std::vector<Shifted<F>>& systems, const F& b,
                             const SolverOptions& options = {});

  /// Later solves are deflated with these modes, in double or float. Each refuses them unless they
  /// are still the operator's.
  void deflate(const detail::AnyModes<F>& modes);
  void forget_modes();

 private:
  struct State;

  ConjugateGradients(const Exec& exec, const Lattice& lattice, const detail::Operator<F>& a,
                     const detail::Operator<SloppyF>& sloppy);

  std::unique_ptr<State> m_state;
};

template <class Exec, class A>
ConjugateGradients(const Exec&, const Lattice&, A&) -> ConjugateGradients<typename A::field_type>;
template <class Exec, class A, class Sloppy>
ConjugateGradients(const Exec&, const Lattice&, A&, Sloppy&)
    -> ConjugateGradients<typename A::field_type, typename Sloppy::field_type>;

}  // namespace quarkos
