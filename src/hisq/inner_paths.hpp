#pragma once

/// \file
/// The sums A_ν and Y_ν, for the axis ν that is the task. In a force, one thread takes them of the
/// links and of O†, so that it loads each side link once.

#include <quarkos/field/for_each.hpp>

#include "hisq/path_sums.hpp"

namespace quarkos::detail {

template <class Links, bool ForForce>
struct InnerStaples {
  using Bounds = BoundsFor<typename Links::real_type, ForForce ? 2 : 3, ForForce ? 3 : 4>;
  Paths<Links> paths;

  template <class Site>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Site& x, int i) const {
    const int nu = paths.across(i);
    decltype(paths.links(x)) a{};
    decltype(paths.links(x)) b{};
    paths.for_each_staple(x, nu, [&](const auto& near, const auto& far, int step) {
      const Site y = hop(x, nu, step);
      add_product(a, near, paths.middle(y, OfLinks{}), adjoint(far));
      if (ForForce) add_product(b, near, paths.middle(y, OfOuter{}), adjoint(far));
    });
    const Site s = paths.scratch.site(x);
    paths.scratch.matrices.store(s, paths.a_of(OfLinks{}, i), a);
    if (ForForce) paths.scratch.matrices.store(s, paths.a_of(OfOuter{}, i), b);
  }
};

template <class Links, bool ForForce>
struct MiddleStaples {
  using Real = typename Links::real_type;
  using Bounds = BoundsFor<Real, 2, ForForce ? 3 : 4>;
  Paths<Links> paths;

  template <class Site>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Site& x, int i) const {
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
        add_product(of_links, near, a(y, OfLinks{}, inner), adjoint(far));
        if (ForForce) add_product(of_outer, near, a(y, OfOuter{}, inner), adjoint(far));
      });
    }
    complete(of_links, x, s, OfLinks{}, i);
    if constexpr (ForForce) complete(of_outer, x, s, OfOuter{}, i);
  }

 private:
  template <class Site>
  KOKKOS_FORCEINLINE_FUNCTION auto a(const Site& s, bool source, int i) const {
    return operand(paths.scratch.matrices, s, paths.a_of(source, i));
  }

  /// Adds the shorter paths and stores Y. A force counts the three-link path once, in the Y of O†.
  template <class Matrix, class Site, class Source>
  KOKKOS_FORCEINLINE_FUNCTION void complete(const Matrix& seven_link, const Site& x, const Site& s,
                                            Source source, int i) const {
    const Real sign = source ? -1 : 1;
    auto y = sign * paths.c7 * seven_link;
    add_scaled(y, paths.c5, a(s, source, (i + 1) % 3));
    add_scaled(y, paths.c5, a(s, source, (i + 2) % 3));
    if (paths.lepage != 0) add_scaled(y, paths.lepage, a(s, source, i));
    if (source == ForForce) add_scaled(y, sign * paths.c3, paths.middle(x, source));
    paths.scratch.matrices.store(s, paths.y_of(source, i), y);
  }
};

template <bool ForForce, class Links>
void sum_inner_paths(const typename Links::execution_space& exec, const Links& links,
                     const Paths<Links>& paths, Sweep sweep) {
  constexpr int sources = ForForce ? 2 : 1;
  constexpr double matrix = record_bytes<Links>;
  const Tuning tuning = tuning_for(links).with("sources", sources);
  sweep.tasks = 3;
  const Work inner{3 * sources * 4 * product_flops, (3 + 4 * sources) * matrix};
  for_each(exec, links, {"quarkos::hisq::inner_staples", inner}, sweep,
           InnerStaples<Links, ForForce>{paths}, tuning);
  sweep.backwards = true;
  const Work middle{3 * sources * (8 * product_flops + 4 * scaled_sum_flops),
                    (4 + 6 * sources) * matrix};
  for_each(exec, links, {"quarkos::hisq::middle_staples", middle}, sweep,
           MiddleStaples<Links, ForForce>{paths}, tuning);
}

}  // namespace quarkos::detail

#define QUARKOS_INSTANTIATE_INNER_PATHS_FOR(ForForce, Real, Space) \
  template void detail::sum_inner_paths<ForForce>(                 \
      const ExecutionSpace<Space>&, const LinkField<Real, Space>&, \
      const detail::Paths<LinkField<Real, Space>>&, detail::Sweep);
#define QUARKOS_INSTANTIATE_INNER_PATHS(Real, Space)      \
  QUARKOS_INSTANTIATE_INNER_PATHS_FOR(false, Real, Space) \
  QUARKOS_INSTANTIATE_INNER_PATHS_FOR(true, Real, Space)
