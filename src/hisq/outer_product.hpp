#pragma once

#include <quarkos/field/copy.hpp>
#include <quarkos/field/for_each.hpp>
#include <quarkos/hisq/outer_product.hpp>

namespace quarkos::detail {

/// Puts one vector and its weights on the stack.
template <class Vectors>
struct StackVector {
  using Weights = OuterWeights<typename Vectors::real_type>;

  CopyValues<typename Vectors::accessor_type, typename Vectors::accessor_type> copy;
  Weights* stacked_weights;
  Weights weights;

  template <class Site>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Site& x, int /*task*/) const {
    copy(x, 0);
    if (position(x) == Coords{}) stacked_weights[copy.first] = weights;
  }
};

template <class Links, class Vectors>
struct SumOuterProducts {
  using Bounds = BoundsFor<typename Links::real_type, 3, 4>;
  typename Links::accessor_type smeared, unsmeared, three_hop;
  typename Vectors::accessor_type vectors;
  const OuterWeights<typename Links::real_type>* weights;
  int count;

  template <class Site>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Site& x, int mu) const {
    decltype(smeared(x, mu)) sums[3] = {};
    for (int k = 0; k < count; ++k) {
      const auto weight = weights[k];
      const auto here = vectors(x, k);
      const auto next = vectors(hop(x, mu), k);
      add_product(sums[0], weight.smeared * next, adjoint(here));
      if (weight.unsmeared != 0) add_product(sums[1], weight.unsmeared * next, adjoint(here));
      add_product(sums[2], weight.three_hop * vectors(hop(x, mu, 3), k), adjoint(here));
    }
    smeared.store(x, mu, sums[0]);
    unsmeared.store(x, mu, sums[1]);
    three_hop.store(x, mu, sums[2]);
  }
};

template <class Real, class Space>
typename OuterProducts<Real, Space>::Stack& OuterProducts<Real, Space>::stack_for(int count) {
  // A force that alternates between numbers of terms keeps the larger stack.
  if (m_stack && m_stack->vectors.components() >= count) return *m_stack;
  m_stack.reset();
  const Coords depth = m_lattice.border(3);
  const auto vectors =
      make_collectively<Vectors>(m_exec, m_lattice, {.border = depth, .components = count});
  Halo<Vectors> halo(m_exec, vectors, {.above = depth});
  const auto weights = collectively(m_lattice, [&] {
    return allocate<OuterWeights<Real>, typename Links::memory_space>("quarkos::hisq::weights",
                                                                      count);
  });
  return m_stack.emplace(Stack{vectors, std::move(halo), weights});
}

template <class Real, class Space>
void OuterProducts<Real, Space>::compute(const Links& smeared, const Links& unsmeared,
                                         const Links& three_hop,
                                         std::span<const HoppingTerm<Real, Space>> terms) {
  const auto count = static_cast<int>(terms.size());
  Stack& stack = stack_for(count);
  const Box sites = m_lattice.geometry().local_box();
  for (int k = 0; k < count; ++k) {
    const auto& [vector, fat, one_link, naik] = terms[k];
    const OuterWeights<Real> weights{static_cast<Real>(fat), static_cast<Real>(one_link),
                                     static_cast<Real>(naik)};
    for_each(
        m_exec, vector, {"quarkos::hisq::stack_vector", {0, 2 * record_bytes<Vectors>}}, {sites},
        StackVector<Vectors>{
            {stack.vectors.accessor(), vector.accessor(), {}, k}, stack.weights.data(), weights});
  }
  stack.halo.exchange(stack.vectors);

  const Work work{count * 4 * 2 * (product_flops / 3 + 6),
                  count * record_bytes<Vectors> + 12 * record_bytes<Links>};
  for_each(m_exec, smeared, {"quarkos::hisq::outer_products", work},
           {.box = sites, .tasks = 4, .tile_planes = 8},
           SumOuterProducts<Links, Vectors>{smeared.accessor(), unsmeared.accessor(),
                                            three_hop.accessor(), stack.vectors.accessor(),
                                            stack.weights.data(), count},
           tuning_for(stack.vectors).with("terms", count));
}

}  // namespace quarkos::detail

#define QUARKOS_INSTANTIATE_OUTER_PRODUCT(Real, Space) \
  template class detail::OuterProducts<Real, Space>;
