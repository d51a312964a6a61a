#pragma once

#include <functional>
#include <memory>
#include <vector>

#include <quarkos/dirac/wilson.hpp>
#include <quarkos/solver/control.hpp>
#include <quarkos/solver/detail/operator.hpp>

namespace quarkos {

/// Which sites of a domain wall the Schur complement joins.
enum class Checkerboarding {
  four_dimensional,
  five_dimensional,  ///< needs an even number of slices
};

namespace detail {

/// A Wilson-type operator, whatever its links.
template <class Spinors>
struct WilsonCalls {
  using Call = std::function<void(const Spinors&, const Spinors&, Dagger)>;

  template <class Dirac>
  explicit WilsonCalls(Dirac& dirac)
      : exec(dirac.execution_space()),
        lattice(dirac.lattice()),
        kappa(dirac.kappa()),
        coupled_components(dirac.coupled_components()),
        apply(std::bind_front(&Dirac::apply, &dirac)),
        invert_diagonal(std::bind_front(&Dirac::invert_diagonal, &dirac)),
        apply_schur(std::bind_front(&Dirac::apply_schur, &dirac)),
        hop(std::bind_front(&Dirac::hop, &dirac)) {}

  typename Spinors::execution_space exec;
  Lattice lattice;
  double kappa;
  int coupled_components;
  Call apply;
  Call invert_diagonal;
  Call apply_schur;
  std::function<void(const Spinors&, const Spinors&, const HopOptions&)> hop;
};

}  // namespace detail

/// A plan that solves M x = b for a WilsonDirac M, by conjugate gradients on the normal equations
/// of its Schur complement.
///
/// It refers to the operators that it is given, which must stay where they are and share an
/// instance. Each source in b has its own residual: a component, a pair of a doublet, or all the
/// slices of a domain wall.
template <class Real, class Sloppy = Real, class Space = Kokkos::DefaultExecutionSpace>
class WilsonSolver {
  static_assert(
      detail::SolverPrecisions<Real, Sloppy>,
      "quarkos: a solver works in double or float, and iterates in that or a lower precision");

 public:
  using Spinors = SpinorField<Real, Space>;

  template <class Format>
  explicit WilsonSolver(WilsonDirac<Format, Space>& dirac) : WilsonSolver(dirac, dirac) {}

  /// Iterates with `sloppy`, the same operator in a lower precision, and corrects with `dirac`.
  template <class Format, class SloppyFormat>
  WilsonSolver(WilsonDirac<Format, Space>& dirac, WilsonDirac<SloppyFormat, Space>& sloppy)
      : WilsonSolver(Calls(dirac), SloppyCalls(sloppy)) {}

  WilsonSolver(WilsonSolver&&) noexcept;
  WilsonSolver& operator=(WilsonSolver&&) noexcept;
  ~WilsonSolver();

  /// On all sites. Collective. Throws NotConverged if it misses the tolerance.
  SolverReport solve(const Spinors& x, const Spinors& b, const SolverOptions& options = {}) {
    return solve(x, b, Checkerboarding::four_dimensional, options);
  }

  /// The same on either checkerboard of a domain wall.
  SolverReport solve(const Spinors& x, const Spinors& b, Checkerboarding checkerboarding,
                     const SolverOptions& options = {});

  /// (S S† + shift) x = b for the Schur complement S on the one parity that b holds, and shifts in
  /// any order. Several shifts take no guess.
  SolverReport solve_shifted(const std::vector<Shifted<Spinors>>& systems, const Spinors& b,
                             const SolverOptions& options = {});

 private:
  using Calls = detail::WilsonCalls<Spinors>;
  using SloppyCalls = detail::WilsonCalls<SpinorField<Sloppy, Space>>;
  struct State;

  WilsonSolver(const Calls& dirac, const SloppyCalls& sloppy);

  std::unique_ptr<State> m_state;
};

template <class Format, class Space>
WilsonSolver(WilsonDirac<Format, Space>&)
    -> WilsonSolver<PrecisionOf<Format>, PrecisionOf<Format>, Space>;
template <class Format, class SloppyFormat, class Space>
WilsonSolver(WilsonDirac<Format, Space>&, WilsonDirac<SloppyFormat, Space>&)
    -> WilsonSolver<PrecisionOf<Format>, PrecisionOf<SloppyFormat>, Space>;

}  // namespace quarkos
