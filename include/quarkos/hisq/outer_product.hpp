#pragma once

#include <optional>
#include <span>
#include <vector>

#include <quarkos/halo/halo.hpp>

namespace quarkos {

/// One vector X on all sites, and its part of a fermion action. With σ(x) = (−1)^(x+y+z+t) and
/// h_n(A) = Re Σ σ(x) X(x)† A_μ(x) X(x + nμ), that part is
///
///     fat × h_1(Fat[W]) + one_link × h_1(W) + naik × h_3(W W W).
template <class Real, class Space = Kokkos::DefaultExecutionSpace>
struct HoppingTerm {
  VectorField<Real, Space> vector;
  double fat = 0;
  double one_link = 0;
  double naik = 0;
};

namespace detail {

/// Where one vector lies, and its weights in each of the three sums.
template <class Real>
struct OuterTerm {
  Real* vector;
  Real smeared;
  Real unsmeared;
  Real three_hop;
};

/// A plan for the outer products of any number of vectors, in one pass over the links.
template <class Real, class Space>
class OuterProducts {
  using Links = LinkField<Real, Space>;
  using Vectors = VectorField<Real, Space>;

 public:
  OuterProducts(const ExecutionSpace<Space>& exec, Lattice lattice)
      : m_exec(exec), m_lattice(std::move(lattice)) {}

  /// With O_n = X(x + nμ) X(x)†, sums fat × O_1 into `smeared`, one_link × O_1 into `unsmeared`
  /// and naik × O_3 into `three_hop`.
  void compute(const Links& smeared, const Links& unsmeared, const Links& three_hop,
               std::span<const HoppingTerm<Real, Space>> terms);

 private:
  /// The vectors side by side, so that one exchange serves all.
  struct Stack {
    Vectors vectors;
    Halo<Vectors> halo;
  };

  /// Copies the vectors to the stack, and fills its border.
  const Vectors& stacked(std::span<const HoppingTerm<Real, Space>> terms);

  ExecutionSpace<Space> m_exec;
  Lattice m_lattice;
  std::optional<Stack> m_stack;
  Buffer<OuterTerm<Real>, typename Links::memory_space> m_terms;
};

}  // namespace detail
}  // namespace quarkos
