#pragma once

#include <vector>

#include <quarkos/hisq/outer_product.hpp>
#include <quarkos/hisq/projection.hpp>
#include <quarkos/hisq/smearing.hpp>

namespace quarkos {

/// Links U with their staggered phases, V = Fat[U] with the weights `first`, and V's projection W,
/// which is smeared again with the weights `second`.
template <class Real, class Space = Kokkos::DefaultExecutionSpace>
struct SmearingLevels {
  LinkField<Real, Space> u;
  LinkField<Real, Space> v;
  LinkField<Real, Space> w;
  PathWeights first = PathWeights::hisq_level1();
  PathWeights second = PathWeights::hisq_level2();
};

/// A plan for the fermion force through two smearings and the projection between them, for a caller
/// that holds U, V and W itself or has other weights than Hisq. `Real` is double or float.
template <class Real, class Space = Kokkos::DefaultExecutionSpace>
class TwoLevelForce {
  static_assert(DoubleOrFloat<Real>, "quarkos: this plan computes in double or float");

 public:
  using Links = LinkField<Real, Space>;
  using Terms = std::vector<HoppingTerm<Real, Space>>;

  /// Allocates nothing before the first force.
  TwoLevelForce(const ExecutionSpace<Space>& exec, const Lattice& lattice)
      : m_exec(exec),
        m_lattice(lattice),
        m_outer_products(exec, lattice),
        m_scratch(exec, lattice) {}

  /// momentum += step × P, where dΦ(e^{hA} U)/dh = Σ tr(A P) and Φ is the sum of the terms.
  ///
  /// It borrows the plans that made V and W, with their options. Collective. If
  /// the call throws, the momentum is unchanged.
  ProjectionReport add_force(const MomentumField<Real, Space>& momentum,
                             const SmearingLevels<Real, Space>& levels, const Terms& terms,
                             Smearing<Real, Space>& smearing, Projection<Real, Space>& projection,
                             double step = 1);

 private:
  void check(const FieldBase& momentum, const SmearingLevels<Real, Space>& levels,
             const Terms& terms, double step) const;
  /// Refuses a force that would underflow.
  void check_size(const Terms& terms, double step) const;

  ExecutionSpace<Space> m_exec;
  Lattice m_lattice;
  detail::OuterProducts<Real, Space> m_outer_products;
  detail::Scratch<ExecutionSpace<Space>> m_scratch;
};

}  // namespace quarkos
