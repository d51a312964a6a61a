#pragma once

#include <quarkos/dirac/links.hpp>

#include "dirac/formats.hpp"

namespace quarkos::detail {

template <class Format, class Space>
OperatorLinks<Format, Space>::OperatorLinks(const ExecutionSpace<Space>& exec,
                                            const FieldBase& like, int hops)
    : m_exec(exec),
      m_links(make_collectively<Links>(
          exec, like.lattice(),
          {.border = like.lattice().border(hops),
           .conventions =
               Codec<kind::Links, Format>::restricted ? like.conventions() : LinkConventions{}})),
      m_halo(exec, m_links, {.below = m_links.border(), .along_axis_only = true}) {}

template <class Format, class Space>
void OperatorLinks<Format, Space>::fetch_ghosts() {
  m_halo.exchange(m_links);
}

}  // namespace quarkos::detail

#define QUARKOS_INSTANTIATE_OPERATOR_LINKS(Precision, Reals, Space) \
  template class detail::OperatorLinks<detail::FormatOf<Precision, Reals>, Space>;
