#include <quarkos/dirac/detail/links.hpp>
#include <quarkos/kernel/for_each.hpp>

namespace quarkos::detail {

struct CopyBackwardLinks {
  static constexpr bool unchecked = true;  // as they are stored
  int hops;

  template <class X, class Out, class In>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const X& x, int mu, const Out& out,
                                              const In& links) const {
    out.storage.store(x, mu, StoredRecord::at(links, hop(x, mu, -hops), mu));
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
                            : m_links) {}

template <class Format, class Space>
void OperatorLinks<Format, Space>::prepare_backward_links() {
  const HaloOptions behind{.below = on_all_axes(m_hops), .along_axis_only = true};
  if constexpr (kept_twice) {
    for_each_site(m_exec, Loop("quarkos::backward_links").with_overlap(Overlap::off),
                  all_links(m_links.lattice()), write(m_backward), read(m_links, behind),
                  CopyBackwardLinks{m_hops});
  } else {
    kept_halo(m_exec, m_links, ghosts_for(m_links.lattice(), behind)).exchange(m_links);
  }
}

template class OperatorLinks<unit::Format, unit::Space>;

}  // namespace quarkos::detail
