#pragma once

#include <array>

#include <quarkos/field/copy.hpp>
#include <quarkos/halo/halo.hpp>

namespace quarkos {

/// A plan for the staggered operator with fat links F and long links L, such as HISQ's:
///
///     (D X)(x) = Σ_μ [ F_μ(x) X(x+μ) − F_μ(x−μ)† X(x−μ) + L_μ(x) X(x+3μ) − L_μ(x−3μ)† X(x−3μ) ]
///
/// The links contain the staggered phases and the boundary sign. There is no factor 1/2, so the
/// fermion matrix is D + 2m. All calls are collective. `Real` is double or float.
template <class Real, class Space = Kokkos::DefaultExecutionSpace>
class StaggeredDslash {
  static_assert(DoubleOrFloat<Real>, "quarkos: this plan computes in double or float");

 public:
  using Links = LinkField<Real, Space>;
  using Vector = VectorField<Real, Space>;

  template <class FatFormat, class LongFormat>
  StaggeredDslash(const ExecutionSpace<Space>& exec, const LinkField<FatFormat, Space>& fat_links,
                  const LinkField<LongFormat, Space>& long_links)
      : StaggeredDslash(exec, fat_links.lattice()) {
    set_links(fat_links, long_links);
  }

  /// The operator keeps a copy of the links, so later changes to these fields do not reach it.
  template <class FatFormat, class LongFormat>
  void set_links(const LinkField<FatFormat, Space>& fat_links,
                 const LinkField<LongFormat, Space>& long_links) {
    detail::require_sites("StaggeredDslash", m_fat.lattice(), fat_links);
    detail::require_sites("StaggeredDslash", m_fat.lattice(), long_links);
    copy(m_exec, m_fat, fat_links);
    copy(m_exec, m_long, long_links);
    m_fat_halo.exchange(m_fat);
    m_long_halo.exchange(m_long);
  }

  /// out = D in, on all the sites that `out` holds.
  void apply(const Vector& out, const Vector& in) { apply(out, in, out.parity()); }

  /// out = D in on the sites of `parity`, from those of the opposite one. For a single parity,
  /// `out` may be `in`.
  void apply(const Vector& out, const Vector& in, Parity parity);

 private:
  StaggeredDslash(const ExecutionSpace<Space>& exec, const Lattice& lattice);

  ExecutionSpace<Space> m_exec;
  Links m_fat;
  Links m_long;
  Halo<Links> m_fat_halo;
  Halo<Links> m_long_halo;
  std::array<Halo<Vector>, 2> m_vector_halos;  // by the parity of the input
};

}  // namespace quarkos
