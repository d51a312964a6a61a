#include <algorithm>
#include <cmath>

#include <quarkos/hisq/smearing.hpp>
#include <quarkos/kernel/for_each.hpp>
#include <quarkos/kernel/sums.hpp>

#include "hisq/path_sums.hpp"

namespace quarkos {
namespace detail {

template <class Links>
struct OuterStaples {
  using Bounds = BoundsFor<typename Links::real_type, 2, 4>;
  static constexpr bool unchecked = true;
  static constexpr bool prefetches = true;
  PathBatch<Links> batch;

  template <class X, class U>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const X& x, const U& links, const U& out) const {
    prefetch_next(out, x, batch.scratch.mu);
    store_without_prefetch(out, x, batch.scratch.mu,
                           Paths<Links>(batch, links, links).fat(x, OfLinks{}));
  }
};

template <class Real>
struct OneLinkPath {
  Real weight;

  template <class X, class In, class Out>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const X& x, int mu, const In& links,
                                              const Out& out) const {
    out.store(x, mu, weight * links(x, mu));
  }
};

template <class Links>
std::size_t path_scratch_bytes(const Lattice& lattice, int threads) {
  std::size_t size = 0;
  for (const bool for_force : {false, true}) {
    for (int mu = 0; mu < 4; ++mu) {
      size = std::max(size, SliceBatches<Links>(lattice, {for_force, threads}, mu).scratch_size());
    }
  }
  return Scratch<typename Links::execution_space>::template size_of<typename Links::stored_type>(
      size);
}

}  // namespace detail

template <class Real, class Space>
Smearing<Real, Space>::Smearing(const ExecutionSpace<Space>& exec, const Lattice& lattice,
                                const SmearingOptions& options)
    : m_exec(exec),
      m_lattice(lattice),
      m_scratch(exec, lattice),
      m_threads(static_cast<int>(detail::largest_on_any_rank(lattice, exec.concurrency()))),
      m_sum_bytes(detail::collectively(
          lattice, [&] { return detail::path_scratch_bytes<Links>(lattice, m_threads); })),
      m_extension{lattice.border(reach), options.borders_are_filled},
      m_links_are_unitary(options.links_are_unitary) {}

template <class Real, class Space>
void Smearing<Real, Space>::run_fat_links(Frame& frame, const Links& out, const Links& links,
                                          const PathWeights& weights) {
  // The derivative of the links with respect to the Naik ε is such a smearing.
  if (weights.three_link == 0 && weights.five_link == 0 && weights.seven_link == 0 &&
      weights.lepage == 0) {
    return for_each_site(m_exec, {"quarkos::hisq::one_link", {4 * 18}}, all_links(m_lattice),
                         read(links), write(out),
                         detail::OneLinkPath<Real>{static_cast<Real>(weights.one_link)});
  }
  detail::for_each_path_batch<false>(
      m_exec, m_threads, frame.take_like(links, m_sum_bytes / sizeof(Real)), links, links, weights,
      m_links_are_unitary, [&](const detail::PathBatch<Links>& batch, const detail::Sweep& sweep) {
        const Work work{batch.fat_flops(), 8 * detail::record_bytes<Links>};
        for_each_site(m_exec, {"quarkos::hisq::outer_staples", work},
                      Domain<false>{m_lattice, sweep}, detail::read_paths(links), write(out),
                      detail::OuterStaples<Links>{batch});
      });
}

template Smearing<unit::Real, unit::Space>::Smearing(const unit::Exec&, const Lattice&,
                                                     const SmearingOptions&);
template void Smearing<unit::Real, unit::Space>::run_fat_links(Frame&, const Links&, const Links&,
                                                               const PathWeights&);

}  // namespace quarkos
