#pragma once

#include <optional>
#include <span>
#include <vector>

#include <quarkos/halo/halo.hpp>

namespace quarkos {

/// One term a X†(D X) of the fermion action: a vector X on all sites, its residue a, and the Naik
/// ε of its operator D.
template <class Real, class Space = Kokkos::DefaultExecutionSpace>
struct ForceTerm {
  VectorField<Real, Space> vector;
  double residue = 1;
  double naik_epsilon = 0;
};

namespace detail {

/// The weights of one vector in each of the three sums.
template <class Real>
struct OuterWeights {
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

  /// With O_n = X(x + nμ) X(x)†, sums a O_1 into `smeared`, a ε/8 O_1 into `unsmeared` and
  /// a (1 + ε) O_3 into `three_hop`. Those make the force for any ε from the paths of ε = 0.
  void compute(const Links& smeared, const Links& unsmeared, const Links& three_hop,
               std::span<const ForceTerm<Real, Space>> terms);

 private:
  /// The vectors side by side, so that one exchange and one kernel serve all.
  struct Stack {
    Vectors vectors;
    Halo<Vectors> halo;
    Buffer<OuterWeights<Real>, typename Links::memory_space> weights;
  };

  Stack& stack_for(int count);

  ExecutionSpace<Space> m_exec;
  Lattice m_lattice;
  std::optional<Stack> m_stack;
};

}  // namespace detail
}  // namespace quarkos
