#pragma once

#include <span>

#include <quarkos/field/detail/scratch.hpp>

namespace quarkos {

/// One vector X on all sites, and its part of a fermion action. With σ(x) = (−1)^(x+y+z+t) and
/// h_n(A) = Re Σ σ(x) X(x)† A_μ(x) X(x + nμ), that part is
///
///     fat × h_1(Fat[W]) + one_link × h_1(W) + naik × h_3(W W W).
///
/// Each component of the field is such a vector.
template <class Real, class Space = Kokkos::DefaultExecutionSpace>
struct HoppingTerm {
  VectorField<Real, Space> vector;
  double fat = 0;
  double one_link = 0;
  double naik = 0;
};

namespace detail {

template <class Real, class Space>
std::size_t count_vectors(std::span<const HoppingTerm<Real, Space>> terms) {
  std::size_t count = 0;
  for (const auto& term : terms) count += term.vector.components();
  return count;
}

/// A plan for the outer products of any number of vectors, in one pass over the links.
template <class Real, class Space>
class OuterProducts {
  using Links = LinkField<Real, Space>;
  using Vectors = VectorField<Real, Space>;

 public:
  OuterProducts(const ExecutionSpace<Space>& exec, const Lattice& lattice)
      : m_exec(exec), m_lattice(lattice), m_scratch(exec, lattice) {}

  /// With O_n = X(x + nμ) X(x)†, sums fat × O_1 into `smeared`, one_link × O_1 into `unsmeared`
  /// and naik × O_3 into `three_hop`.
  void compute(const Links& smeared, const Links& unsmeared, const Links& three_hop,
               std::span<const HoppingTerm<Real, Space>> terms);

  /// Vectors are copied into one field if they need ghosts or differ in shape, and else this is 0.
  std::size_t scratch_bytes(std::span<const HoppingTerm<Real, Space>> terms) const;

 private:
  FieldOptions stack_of(std::span<const HoppingTerm<Real, Space>> terms) const {
    return {.border = m_lattice.border(3), .components = static_cast<int>(count_vectors(terms))};
  }

  ExecutionSpace<Space> m_exec;
  Lattice m_lattice;
  Scratch<ExecutionSpace<Space>> m_scratch;
};

}  // namespace detail
}  // namespace quarkos
