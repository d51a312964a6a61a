#include "measure/clovers.hpp"

#include <numbers>

#include <quarkos/algebra/su3.hpp>
#include <quarkos/gauge/observables.hpp>
#include <quarkos/kernel/for_each.hpp>
#include <quarkos/kernel/sums.hpp>

#include "measure/bare_links.hpp"

namespace quarkos {
namespace {

/// The staples from x to x + μ that pass above and below along ν.
template <class U, class X>
KOKKOS_FORCEINLINE_FUNCTION auto upper_staple(const U& u, const X& x, int mu, int nu) {
  const auto far = u(hop(x, mu), nu);
  return u(x, nu) * u(hop(x, nu), mu) * adjoint(far);
}

template <class U, class X>
KOKKOS_FORCEINLINE_FUNCTION auto lower_staple(const U& u, const X& x, int mu, int nu) {
  const X below = hop(x, nu, -1);
  const auto near = u(below, nu);
  return adjoint(near) * u(below, mu) * u(hop(below, mu), nu);
}

/// Sets G_xy, G_xz and G_xt in one field, and their duals G_zt, G_ty and G_yz in another. As
/// TA(P†) = −TA(P), the two leaves on a μ-link are that link times the difference of its staples.
struct SetClovers {
  template <class X, class U, class G>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const X& x, int plane, const U& u, const G& with_x,
                                              const G& duals) const {
    const int mu = plane < 3 ? 0 : 1 + (plane + 1) % 3;
    const int nu = 1 + (plane < 3 ? plane : plane + 2) % 3;
    auto staples = upper_staple(u, x, mu, nu) - lower_staple(u, x, mu, nu);
    auto leaves = u(x, mu) * adjoint(staples);
    const X behind = hop(x, mu, -1);
    staples = upper_staple(u, behind, mu, nu) - lower_staple(u, behind, mu, nu);
    add_product(leaves, adjoint(staples), u(behind, mu));
    const auto g = 0.25 * traceless_antihermitian(leaves);
    plane < 3 ? with_x.store(x, plane, g) : duals.store(x, plane - 3, g);
  }
};

struct SquaresAndOverlap {
  template <class X, class G>
  KOKKOS_FUNCTION auto operator()(const X& x, int pair, const G& with_x, const G& duals) const {
    const auto g = with_x(x, pair);
    const auto dual = duals(x, pair);
    return Kokkos::Array<typename X::Number, 2>{{norm2(g) + norm2(dual), inner(g, dual).re}};
  }
};

}  // namespace

FieldStrength Clovers::measure(const LinkField<double>& links) const {
  const Lattice& lattice = links.lattice();
  for_each_site(m_exec, {"quarkos::clovers", {60 * 198}}, all_indices(lattice, 6),
                read(links, reach(1, Corners::diagonal)), write(m_with_x), write(m_duals),
                SetClovers{});
  const auto [squares, overlap] =
      sum_sites(m_exec, "quarkos::clovers::sums", all_indices(lattice, 3), read(m_with_x),
                read(m_duals), SquaresAndOverlap{});
  return {squares / static_cast<double>(lattice.volume()),
          36 * (1 - measure_gauge(m_exec, links).plaquette()),
          overlap / (4 * std::numbers::pi * std::numbers::pi)};
}

FieldStrength field_strength(const Kokkos::DefaultExecutionSpace& exec,
                             const LinkField<double>& links) {
  require_bare_su3("field_strength", exec, links);
  return Clovers(exec, links.lattice()).measure(links);
}

}  // namespace quarkos
