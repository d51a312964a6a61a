/// \file
/// The sums A_ν and Y_ν, for the axis ν that is the task. In a force, one thread takes them of the
/// links and of O†, so that it loads each side link once.
///
/// Y_ν is read one step along ν, so of a GPU's margin it needs only the faces across ν. A_ν is read
/// one step along each other axis, and by the Lepage term wherever Y_ν is.

#include "hisq/path_sums.hpp"

namespace quarkos::detail {

template <class Links, bool ForForce>
struct InnerStaples {
  using Bounds = BoundsFor<typename Links::real_type, ForForce ? 2 : 3, ForForce ? 3 : 4>;
  static constexpr bool unchecked = true;
  static constexpr bool prefetches = true;
  PathBatch<Links> batch;

  template <class Site, class U>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Site& x, int i, const U& links,
                                              const U& outer) const {
    const Paths<Links> paths(batch, links, outer);
    const int nu = paths.across(i);
    const unsigned margins = batch.margins_of(x);
    if ((margins >> nu & 1U) != 0 && (margins != 1U << nu || paths.lepage == 0)) return;
    decltype(paths.links(x)) a{};
    decltype(paths.links(x)) b{};
    paths.for_each_staple(x, nu, [&](const auto& near, const auto& far, int step) {
      const Site y = hop(x, nu, step);
      paths.prefetch_side(x, i, step < 0);
      if (const bool source = step < 0; ForForce || !source) {
        if (i == 2) paths.prefetch_middle(x, source);
        prefetch_next(paths.scratch.matrices, paths.scratch.site(x), a_of(source, i));
      }
      add_product(a, near, paths.middle(y, OfLinks{}), adjoint(far));
      if (ForForce) add_product(b, near, paths.middle(y, OfOuter{}), adjoint(far));
    });
    const Site s = paths.scratch.site(x);
    store_without_prefetch(paths.scratch.matrices, s, a_of(OfLinks{}, i), a);
    if (ForForce) store_without_prefetch(paths.scratch.matrices, s, a_of(OfOuter{}, i), b);
  }
};

template <class Links, bool ForForce>
struct MiddleStaples {
  using Real = typename Links::real_type;
  using Bounds = BoundsFor<Real, 2, ForForce ? 3 : 4>;
  static constexpr bool unchecked = true;
  static constexpr bool prefetches = true;
  PathBatch<Links> batch;

  template <class Site, class U>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Site& x, int i, const U& links,
                                              const U& outer) const {
    const Paths<Links> paths(batch, links, outer);
    if ((batch.margins_of(x) & ~(1U << paths.across(i))) != 0) return;
    const Site s = paths.scratch.site(x);
    decltype(paths.links(x)) of_links{};
    decltype(paths.links(x)) of_outer{};
    QUARKOS_KEEP_LOOP
    for (int turn = 0; turn < 2; ++turn) {
      // In rising order, two tasks read the same side links at the same time.
      const int j = turn < i ? turn : turn + 1;
      const int rho = paths.across(j);
      const int inner = 3 - i - j;
      paths.for_each_staple(x, rho, [&](const auto& near, const auto& far, int step) {
        const Site y = hop(s, rho, step);
        prefetch_share(paths, x, s, i, 2 * turn + (step < 0 ? 1 : 0));
        add_product(of_links, near, a(paths, y, OfLinks{}, inner), adjoint(far));
        if (ForForce) add_product(of_outer, near, a(paths, y, OfOuter{}, inner), adjoint(far));
      });
    }
    complete(paths, of_links, x, s, OfLinks{}, i);
    if constexpr (ForForce) complete(paths, of_outer, x, s, OfOuter{}, i);
  }

 private:
  /// Spreads a task's prefetches over its four staples.
  template <class Site>
  KOKKOS_FORCEINLINE_FUNCTION static void prefetch_share(const Paths<Links>& paths, const Site& x,
                                                         const Site& s, int i, int staple) {
    if (staple == 0 && i == 1) prefetch_next(ForForce ? paths.outer : paths.links, x, paths.mu);
    if (staple < 2) return paths.prefetch_side(x, i, /*far=*/staple == 1);
    const bool source = staple == 3;
    if (ForForce || !source) paths.prefetch_a(s, source, i);
    if (ForForce || source) prefetch_next(paths.scratch.matrices, s, y_of(!source, i));
  }

  template <class Site>
  KOKKOS_FORCEINLINE_FUNCTION static auto a(const Paths<Links>& paths, const Site& s, bool source,
                                            int i) {
    return operand(paths.scratch.matrices, s, a_of(source, i));
  }

  /// Adds the shorter paths and stores Y. A force counts the three-link path once, in the Y of O†.
  template <class Matrix, class Site, class Source>
  KOKKOS_FORCEINLINE_FUNCTION static void complete(const Paths<Links>& paths,
                                                   const Matrix& seven_link, const Site& x,
                                                   const Site& s, Source source, int i) {
    const Real sign = source ? -1 : 1;
    auto y = sign * paths.c7 * seven_link;
    add_scaled(y, paths.c5, a(paths, s, source, (i + 1) % 3));
    add_scaled(y, paths.c5, a(paths, s, source, (i + 2) % 3));
    if (paths.lepage != 0) add_scaled(y, paths.lepage, a(paths, s, source, i));
    if (source == ForForce) add_scaled(y, sign * paths.c3, paths.middle(x, source));
    store_without_prefetch(paths.scratch.matrices, s, y_of(source, i), y);
  }
};

template <bool ForForce, class Links>
void sum_inner_paths(const typename Links::execution_space& exec, Sum sum, const Links& links,
                     const Links& outer, const PathBatch<Links>& batch, Sweep sweep) {
  constexpr int sources = ForForce ? 2 : 1;
  constexpr double matrix = record_bytes<Links>;
  // Little of the margin is computed, and it counts as no work.
  double share = 1;
  for (int axis = 0; axis < 4; ++axis) {
    if (axis != batch.scratch.mu)
      share *=
          links.lattice().local_extents()[axis] / static_cast<double>(sweep.box.extents()[axis]);
  }
  const auto run = [&](const char* name, const Work& work, const auto& kernel) {
    for_each_site(
        exec, Loop(name, {share * work.flops, share * work.bytes}).with_key("sources", sources),
        Domain<true>{links.lattice(), sweep}, read_paths(links), read_paths(outer), kernel);
  };
  sweep.tasks = 3;
  const Work inner{3 * sources * 4 * product_flops, (3 + 4 * sources) * matrix};
  if (sum == Sum::a)
    return run("quarkos::hisq::inner_staples", inner, InnerStaples<Links, ForForce>{batch});
  sweep.backwards = true;
  const Work middle{3 * sources * (8 * product_flops + 4 * scaled_sum_flops),
                    (4 + 6 * sources) * matrix};
  run("quarkos::hisq::middle_staples", middle, MiddleStaples<Links, ForForce>{batch});
}

template void sum_inner_paths<false>(const unit::Exec&, Sum, const unit::Links&, const unit::Links&,
                                     const PathBatch<unit::Links>&, Sweep);
template void sum_inner_paths<true>(const unit::Exec&, Sum, const unit::Links&, const unit::Links&,
                                    const PathBatch<unit::Links>&, Sweep);

}  // namespace quarkos::detail
