#pragma once

/// \file
/// What all Dirac operators share: their sites, and their own copy of the links.

#include <algorithm>

#include <quarkos/field/copy.hpp>
#include <quarkos/halo/spin_projection.hpp>
#include <quarkos/kernel/loop.hpp>

namespace quarkos::detail {

/// Whether the library holds an operator that usually has links of 18, `Most` or `Least` reals.
template <class Format, class Space, int Most, int Least>
inline constexpr bool is_compiled = AnyOf<Format, double, float, Half>;

template <class Precision, int Reals, class Space, int Most, int Least>
inline constexpr bool is_compiled<Compressed<Precision, Reals>, Space, Most, Least> =
    QUARKOS_ALL_LINK_FORMATS != 0 ||
    ((Reals == Most || Reals == Least) &&
     std::is_same_v<ExecutionSpace<Space>, Kokkos::DefaultExecutionSpace>);

/// The sites of `out` that have `parity`, in tiles that suit an operator.
template <class Exec>
inline Domain<true> operator_domain(const FieldBase& out, Parity parity) {
  Domain<true> domain = all_indices(out.lattice(), out.components(), parity);
  if constexpr (!is_host<Exec>) {
    constexpr int sites_in_a_tile = 1 << 15;
    const Coords& extents = out.lattice().local_extents();
    domain.sweep.tile_rows =
        std::max(2, sites_in_a_tile / (extents[0] * extents[2]) / out.components());
  }
  return domain;
}

/// The neighbours along each axis that the sites of `parity` have.
inline HaloOptions hops_to(Parity parity, int depth) {
  return {.below = on_all_axes(depth), .above = on_all_axes(depth), .parity = opposite(parity)};
}

/// Links of `hops` steps, ready for the hops in both senses.
///
/// A GPU reads backward links from their own sites, with a border for the ghosts. A host keeps them
/// a second time at the sites that they lead to: one core needs long runs to draw its bandwidth.
template <class Format, class Space>
class OperatorLinks {
 public:
  using Links = LinkField<Format, Space>;
  static constexpr bool kept_twice = LayoutOf<Space>::type::folded;

  /// Compressed links keep the conventions of `like`.
  OperatorLinks(const ExecutionSpace<Space>& exec, const FieldBase& like, int hops);

  void check(const char* call, const FieldBase& links) const {
    require_sites(call, m_links.lattice(), links);
    require(links.conventions().hops <= m_hops, call,
            ": long links, which declare 3 hops, stand where those of one hop belong");
  }

  template <class From>
  void set(const char* call, const LinkField<From, Space>& links) {
    check(call, links);
    copy(m_exec, m_links, links);
    prepare_backward_links();
  }

  const Links& forward() const { return m_links; }
  const Links& backward() const { return m_backward; }

 private:
  void prepare_backward_links();

  ExecutionSpace<Space> m_exec;
  int m_hops;
  Links m_links;
  Links m_backward;
};

}  // namespace quarkos::detail
