#pragma once

#include <functional>
#include <memory>
#include <vector>

#include <quarkos/dirac/staggered.hpp>
#include <quarkos/solver/control.hpp>
#include <quarkos/solver/detail/operator.hpp>
#include <quarkos/solver/modes.hpp>

namespace quarkos {
namespace detail {

/// A staggered operator, whatever its links.
template <class Vector>
struct StaggeredCalls {
  template <class Dslash>
  explicit StaggeredCalls(Dslash& dslash)
      : exec(dslash.execution_space()),
        lattice(dslash.lattice()),
        apply_and_add(std::bind_front(&Dslash::template apply_and_add<typename Vector::format_type>,
                                      &dslash)),
        accuracy(accuracy_of<typename Dslash::precision_type>) {}

  /// −D², on the sites of one parity. It refers to this object.
  Operator<Vector> minus_square() const {
    const auto apply = [this](const Vector& out, const Vector& in,
                              const typename Vector::memory_type& spare) {
      const Parity other = opposite(in.parity());
      const Vector between(spare, lattice, {.parity = other, .components = in.components()});
      apply_and_add(between, 1, in, 0, between, other);
      apply_and_add(out, -1, between, 0, out, in.parity());
    };
    return {apply, accuracy, /*built_in=*/true, /*coupled_components=*/1};
  }

  typename Vector::execution_space exec;
  Lattice lattice;
  std::function<void(const Vector&, double, const Vector&, double, const Vector&, Parity)>
      apply_and_add;
  double accuracy;
};

/// Collective.
inline void require_one_parity(const char* call, const Lattice& lattice, Parity parity) {
  collectively(lattice, [&] {
    require(parity == Parity::even || parity == Parity::odd, call,
            ": the parity must be even or odd");
  });
}

}  // namespace detail

/// One of the systems (shift − D²) x = b of a multi-shift solve. A mass m has the shift 4m².
template <class Real, class Space = Kokkos::DefaultExecutionSpace>
using ShiftedSystem = Shifted<VectorField<Real, Space>>;

/// A plan for conjugate gradients with a StaggeredDslash or a NaiveStaggeredDslash D.
///
/// It refers to the operators that it is given, which must stay where they are and share an
/// instance. Each component of b is a source of its own. All calls are collective, and throw
/// NotConverged if they miss their tolerance.
template <class Real, class Sloppy = Real, class Space = Kokkos::DefaultExecutionSpace>
class StaggeredSolver {
  static_assert(
      detail::SolverPrecisions<Real, Sloppy>,
      "quarkos: a solver works in double or float, and iterates in that or a lower precision");

 public:
  using Vector = VectorField<Real, Space>;

  template <class Dslash>
  requires std::is_same_v<typename Dslash::precision_type, Sloppy>
  explicit StaggeredSolver(Dslash& dslash) : StaggeredSolver(dslash, dslash) {}

  /// Iterates with `sloppy`, the same operator in a lower precision, and corrects with `dslash`.
  template <class Dslash, class SloppyDslash>
  requires std::is_same_v<typename SloppyDslash::precision_type, Sloppy> StaggeredSolver(
      Dslash& dslash, SloppyDslash& sloppy)
      : StaggeredSolver(Calls(dslash), SloppyCalls(sloppy)) {}

  StaggeredSolver(StaggeredSolver&&) noexcept;
  StaggeredSolver& operator=(StaggeredSolver&&) noexcept;
  ~StaggeredSolver();

  /// (D + 2 mass) x = b on all sites.
  SolverReport solve(const Vector& x, const Vector& b, double mass,
                     const SolverOptions& options = {});

  /// (shift − D²) x = b on the sites of one parity. The other sites of x keep their values.
  SolverReport solve_schur(const Vector& x, const Vector& b, Parity parity, double shift,
                           const SolverOptions& options = {});

  /// The same for several shifts, in any order, which share the iteration of the smallest. Each x
  /// has a component for each source. Several shifts take no guess.
  SolverReport solve_shifted(const std::vector<ShiftedSystem<Real, Space>>& systems,
                             const Vector& b, Parity parity, const SolverOptions& options = {});

  /// Later solves on the modes' parity are deflated with them, and solve() with those on the even
  /// sites. They may be in double or float. Each of those solves refuses them unless they `fit`.
  void deflate(const detail::AnyModes<Vector>& modes);
  void forget_modes();

  /// Whether these are modes of −D², with the links that it has now.
  bool fit(const detail::AnyModes<Vector>& modes) const;

 private:
  using Calls = detail::StaggeredCalls<Vector>;
  /// Only the links are ever in Half.
  using SloppyVector = VectorField<typename VectorField<Sloppy, Space>::real_type, Space>;
  using SloppyCalls = detail::StaggeredCalls<SloppyVector>;
  struct State;

  StaggeredSolver(const Calls& dslash, const SloppyCalls& sloppy);

  std::unique_ptr<State> m_state;
};

template <class Dslash>
StaggeredSolver(Dslash&)
    -> StaggeredSolver<typename Dslash::precision_type, typename Dslash::precision_type,
                       typename Dslash::space_type>;
template <class Dslash, class SloppyDslash>
StaggeredSolver(Dslash&, SloppyDslash&)
    -> StaggeredSolver<typename Dslash::precision_type, typename SloppyDslash::precision_type,
                       typename Dslash::space_type>;

}  // namespace quarkos
