#include <algorithm>

#include <quarkos/hisq/outer_product.hpp>
#include <quarkos/kernel/for_each.hpp>

namespace quarkos::detail {

/// Where one vector lies, and its weights in each of the three sums.
template <class Real>
struct OuterTerm {
  Real* vector;
  Real smeared;
  Real unsmeared;
  Real three_hop;
};

template <class Real>
struct SumOuterProducts {
  using Bounds = BoundsFor<Real, 3, 4>;
  static constexpr bool unchecked = true;  // one accessor serves all vectors

  template <class X, class Vectors, class Links>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const X& x, int mu, Vectors vector,
                                              const Table<OuterTerm<Real>>& terms,
                                              const Links& smeared, const Links& unsmeared,
                                              const Links& three_hop) const {
    decltype(smeared(x, mu)) sums[3] = {};
    for (const OuterTerm<Real> term : terms) {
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

struct CopyToComponents {
  int first;

  template <class X, class In, class Out>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const X& x, const In& in, const Out& out) const {
    for (int c = 0; c < in.components(); ++c) out.store(x, first + c, in(x, c));
  }
};

template <class Real, class Space>
std::size_t OuterProducts<Real, Space>::scratch_bytes(
    std::span<const HoppingTerm<Real, Space>> terms) const {
  const auto is_like_first = [&](const HoppingTerm<Real, Space>& term) {
    return term.vector.options() == terms.front().vector.options();
  };
  if (m_lattice.border(1) == Coords{} && std::ranges::all_of(terms, is_like_first)) return 0;
  return m_scratch.template size_of_field<Vectors>(stack_of(terms));
}

template <class Real, class Space>
void OuterProducts<Real, Space>::compute(const Links& smeared, const Links& unsmeared,
                                         const Links& three_hop,
                                         std::span<const HoppingTerm<Real, Space>> terms) {
  const std::size_t bytes = scratch_bytes(terms);
  const bool stacked = bytes > 0;
  const FieldOptions stack = stack_of(terms);
  const int count = stack.components;
  auto frame = m_scratch.lend(bytes);
  const Vectors vectors = stacked ? frame.template field<Vectors>(stack) : terms.front().vector;

  std::vector<OuterTerm<Real>> table;
  for (const auto& [vector, fat, one_link, naik] : terms) {
    const int first = stacked ? static_cast<int>(table.size()) : 0;
    const auto view = (stacked ? vectors : vector).view();
    for (int c = first; c < first + vector.components(); ++c) {
      table.push_back({view.data() + c * view.stride(2), static_cast<Real>(fat),
                       static_cast<Real>(one_link), static_cast<Real>(naik)});
    }
    if (!stacked) continue;
    for_each_site(
        m_exec,
        {"quarkos::hisq::stack_vector", {0, 2 * vector.components() * record_bytes<Vectors>}},
        m_lattice, read(vector), write(vectors), CopyToComponents{first});
  }
  if (stacked) kept_halo(m_exec, vectors, {.above = stack.border}).exchange(vectors);

  const Work work{count * 4 * 2 * (product_flops / 3 + 6),
                  count * record_bytes<Vectors> + 12 * record_bytes<Links>};
  collectively(m_lattice, [&] {  // a GPU needs room for the table
    for_each_site(
        m_exec, Loop("quarkos::hisq::outer_products", work).with_key("terms", count),
        Domain<true>{m_lattice,
                     {.box = m_lattice.geometry().local_box(), .tasks = 4, .tile_planes = 8}},
        read(vectors, reach(3), from_border), read(table), write(smeared), write(unsmeared),
        write(three_hop), SumOuterProducts<Real>{});
  });
}

template class OuterProducts<unit::Real, unit::Space>;

}  // namespace quarkos::detail
