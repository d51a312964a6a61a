#pragma once

#include <algorithm>

#include <quarkos/field/copy.hpp>
#include <quarkos/field/for_each.hpp>
#include <quarkos/hisq/outer_product.hpp>

namespace quarkos::detail {

/// A kernel's argument reaches the device in order and with no buffer to wait for.
template <class Real>
struct ListTerm {
  OuterTerm<Real>* entry;
  OuterTerm<Real> term;

  KOKKOS_FUNCTION void operator()(std::int64_t /*call*/) const { *entry = term; }
};

template <class Links, class Vectors>
struct SumOuterProducts {
  using Bounds = BoundsFor<typename Links::real_type, 3, 4>;
  typename Links::raw_accessor_type smeared, unsmeared, three_hop;
  typename Vectors::raw_accessor_type layout;  ///< of every term's vector
  const OuterTerm<typename Links::real_type>* terms;
  int count;

  template <class Site>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Site& x, int mu) const {
    decltype(smeared(x, mu)) sums[3] = {};
    auto vector = layout;
    for (int k = 0; k < count; ++k) {
      const auto term = terms[k];
      vector.storage.data = term.vector;
      const auto here = vector(x);
      const auto next = vector(hop(x, mu));
      const auto third = vector(hop(x, mu, 3));
      add_product(sums[0], term.smeared * next, adjoint(here));
      if (term.unsmeared != 0) add_product(sums[1], term.unsmeared * next, adjoint(here));
      add_product(sums[2], term.three_hop * third, adjoint(here));
    }
    smeared.store(x, mu, sums[0]);
    unsmeared.store(x, mu, sums[1]);
    three_hop.store(x, mu, sums[2]);
  }
};

template <class Real, class Space>
const VectorField<Real, Space>& OuterProducts<Real, Space>::stacked(
    std::span<const HoppingTerm<Real, Space>> terms) {
  const auto count = static_cast<int>(terms.size());
  // A force that alternates between numbers of terms keeps the larger stack.
  if (!m_stack || m_stack->vectors.components() < count) {
    m_stack.reset();
    const Coords depth = m_lattice.border(3);
    const auto vectors =
        make_collectively<Vectors>(m_exec, m_lattice, {.border = depth, .components = count});
    m_stack.emplace(Stack{vectors, Halo<Vectors>(m_exec, vectors, {.above = depth})});
  }
  const Vectors& vectors = m_stack->vectors;
  using Accessor = typename Vectors::raw_accessor_type;
  for (int k = 0; k < count; ++k) {
    for_each(m_exec, vectors, {"quarkos::hisq::stack_vector", {0, 2 * record_bytes<Vectors>}},
             {m_lattice.geometry().local_box()},
             CopyValues<Accessor, Accessor>{
                 vectors.raw_accessor(), terms[k].vector.raw_accessor(), {}, k});
  }
  m_stack->halo.exchange(vectors);
  return vectors;
}

template <class Real, class Space>
void OuterProducts<Real, Space>::compute(const Links& smeared, const Links& unsmeared,
                                         const Links& three_hop,
                                         std::span<const HoppingTerm<Real, Space>> terms) {
  if (m_terms.size() < terms.size()) {
    m_terms = collectively(m_lattice, [&] {
      return allocate<OuterTerm<Real>, typename Links::memory_space>("quarkos::hisq::terms",
                                                                     terms.size());
    });
  }
  // Vectors of one shape that need no ghosts are read where they are.
  const auto is_like_first = [&](const HoppingTerm<Real, Space>& term) {
    return term.vector.options() == terms.front().vector.options();
  };
  const bool in_place =
      m_lattice.border(1) == Coords{} && std::ranges::all_of(terms, is_like_first);
  const Vectors& layout = in_place ? terms.front().vector : stacked(terms);

  const auto count = static_cast<int>(terms.size());
  for (int k = 0; k < count; ++k) {
    const auto& [vector, fat, one_link, naik] = terms[k];
    const OuterTerm<Real> term{
        in_place ? vector.view().data() : layout.view().data() + k * layout.view().stride(2),
        static_cast<Real>(fat), static_cast<Real>(one_link), static_cast<Real>(naik)};
    launch(m_exec, *m_lattice.context(), "quarkos::hisq::list_term", {}, 1,
           ListTerm<Real>{m_terms.data() + k, term});
  }

  const Work work{count * 4 * 2 * (product_flops / 3 + 6),
                  count * record_bytes<Vectors> + 12 * record_bytes<Links>};
  for_each(m_exec, smeared, {"quarkos::hisq::outer_products", work},
           {.box = m_lattice.geometry().local_box(), .tasks = 4, .tile_planes = 8},
           SumOuterProducts<Links, Vectors>{smeared.raw_accessor(), unsmeared.raw_accessor(),
                                            three_hop.raw_accessor(), stencil_accessor(layout),
                                            m_terms.data(), count},
           tuning_for(layout).with("terms", count));
}

}  // namespace quarkos::detail

#define QUARKOS_INSTANTIATE_OUTER_PRODUCT(Real, Space) \
  template class detail::OuterProducts<Real, Space>;
