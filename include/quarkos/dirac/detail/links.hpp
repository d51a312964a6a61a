#pragma once

/// \file
/// What all Dirac operators share: their sites, and their own copy of the links.

#include <algorithm>

#include <quarkos/field/copy.hpp>
#include <quarkos/halo/spin_projection.hpp>
#include <quarkos/kernel/for_each.hpp>
#include <quarkos/kernel/sums.hpp>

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

/// How a staggered operator keeps links. In Half, a host's share one scale, as applying their own
/// would take a fifth of its time.
template <class Format, class Space>
using StaggeredFormat =
    std::conditional_t<std::is_same_v<Format, Half> && LayoutOf<Space>::type::folded, Shorts,
                       Format>;

/// NaN counts as infinity.
struct LargestReal {
  template <class X, class Links>
  KOKKOS_FORCEINLINE_FUNCTION auto operator()(const X& x, int mu, const Links& links) const {
    typename X::Number largest(0);
    for (const auto& entry : links(x, mu).entries) {
      largest = select(entry.re == entry.re && entry.im == entry.im,
                       larger(largest, larger_magnitude(entry.re, entry.im)), HUGE_VALF);
    }
    return largest;
  }
};

struct InUnits {
  double unit;

  template <class X, class Out, class In>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const X& x, int mu, const Out& out,
                                              const In& links) const {
    out.store(x, mu, broadcast<typename X::Number>(1 / unit) * links(x, mu));
  }
};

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
    if constexpr (std::is_same_v<Format, Shorts>) {
      const auto all = all_links(links.lattice());
      const double largest =
          max_sites(m_exec, "quarkos::largest_real", all, read(links), LargestReal{});
      constexpr double least = 1e-30;  // so that a float holds the inverse
      m_unit = (largest == 0 ? 1 : std::max(largest, least)) / INT16_MAX;
      for_each_site(m_exec, "quarkos::copy", all, write(m_links), read(links), InUnits{m_unit});
    } else {
      copy(m_exec, m_links, links);
    }
    prepare_backward_links();
  }

  /// What the numbers of these links are multiples of.
  double unit() const { return m_unit; }
  const Links& forward() const { return m_links; }
  const Links& backward() const { return m_backward; }

 private:
  void prepare_backward_links();

  ExecutionSpace<Space> m_exec;
  int m_hops;
  double m_unit = 1;
  Links m_links;
  Links m_backward;
};

}  // namespace quarkos::detail
