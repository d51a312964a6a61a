#pragma once

#include <quarkos/dirac/links.hpp>
#include <quarkos/field/for_each.hpp>

#include "dirac/formats.hpp"

namespace quarkos::detail {

template <class Storage, class Ghosted>
struct CopyBackwardLinks {
  Storage out;
  Ghosted links;
  int hops;

  template <class Site>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Site& x, int mu) const {
    out.store(x, mu, StoredRecord::at(links, hop(x, mu, -hops), mu));
  }
};

template <class Format, class Space>
OperatorLinks<Format, Space>::OperatorLinks(const ExecutionSpace<Space>& exec,
                                            const FieldBase& like, int hops)
    : m_exec(exec),
      m_hops(hops),
      m_links(make_collectively<Links>(
          exec, like.lattice(),
          {.border = like.lattice().border(kept_twice ? 0 : hops),
           .conventions =
               Codec<kind::Links, Format>::restricted ? like.conventions() : LinkConventions{}})),
      m_backward(kept_twice ? make_collectively<Links>(exec, like.lattice(), m_links.options())
                            : m_links),
      m_halo(exec, m_links, {.below = like.lattice().border(hops), .along_axis_only = true}) {}

template <class Format, class Space>
void OperatorLinks<Format, Space>::prepare_backward_links() {
  if constexpr (kept_twice) {
    m_halo.start(m_links);
    m_halo.finish();
    for_each(m_exec, m_links, {"quarkos::backward_links", {0, 8 * record_bytes<Links>}},
             {m_links.lattice().geometry().local_box(), Parity::both, 4},
             CopyBackwardLinks<decltype(Links::raw_accessor_type::storage),
                               typename Halo<Links>::raw_accessor_type>{
                 m_backward.raw_accessor().storage, m_halo.raw_accessor(m_links), m_hops},
             tuning_for(m_links).with("depth", m_hops));
  } else {
    m_halo.exchange(m_links);
  }
}

}  // namespace quarkos::detail

#define QUARKOS_INSTANTIATE_OPERATOR_LINKS(Precision, Reals, Space) \
  template class detail::OperatorLinks<detail::FormatOf<Precision, Reals>, Space>;
