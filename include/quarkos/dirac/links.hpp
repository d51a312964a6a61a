#pragma once

/// \file
/// What all Dirac operators share: their options, and their own copy of the links.

#include <quarkos/field/copy.hpp>
#include <quarkos/halo/stencil.hpp>

namespace quarkos {

struct DiracOptions {
  Overlap overlap = Overlap::automatic;
};

namespace detail {

/// Whether the library holds an operator that usually has links of 18, `Most` or `Least` reals.
template <class Format, class Space, int Most, int Least>
inline constexpr bool is_compiled = AnyOf<Format, double, float, Half>;

template <class Precision, int Reals, class Space, int Most, int Least>
inline constexpr bool is_compiled<Compressed<Precision, Reals>, Space, Most, Least> =
    QUARKOS_ALL_LINK_FORMATS != 0 ||
    ((Reals == Most || Reals == Least) &&
     std::is_same_v<ExecutionSpace<Space>, Kokkos::DefaultExecutionSpace>);

/// Links of `hops` steps, with the ghosts that backward hops read.
template <class Format, class Space>
class OperatorLinks {
 public:
  using Links = LinkField<Format, Space>;

  /// Compressed links keep the conventions of `like`.
  OperatorLinks(const ExecutionSpace<Space>& exec, const FieldBase& like, int hops);

  template <class From>
  void set(const char* call, const LinkField<From, Space>& links) {
    require_sites(call, m_links.lattice(), links);
    copy(m_exec, m_links, links);
    fetch_ghosts();
  }

  const Links& field() const { return m_links; }

 private:
  void fetch_ghosts();

  ExecutionSpace<Space> m_exec;
  Links m_links;
  Halo<Links> m_halo;
};

}  // namespace detail
}  // namespace quarkos
