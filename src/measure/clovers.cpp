#include "measure/clovers.hpp"

#include <numbers>

#include <quarkos/algebra/su3.hpp>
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
/// The plaquette comes with them, as Re tr(1 − P).
struct SetClovers {
  template <class X, class U, class G, class P>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const X& x, int plane, const U& u, const G& with_x,
                                              const G& duals, const P& plaquettes) const {
    const int mu = plane < 3 ? 0 : 1 + (plane + 1) % 3;
    const int nu = 1 + (plane < 3 ? plane : plane + 2) % 3;
    auto staples = upper_staple(u, x, mu, nu);
    plaquettes.store(x, plane, 3 - inner(staples, u(x, mu)).re);
    staples = staples - lower_staple(u, x, mu, nu);
    auto leaves = u(x, mu) * adjoint(staples);
    const X behind = hop(x, mu, -1);
    staples = upper_staple(u, behind, mu, nu) - lower_staple(u, behind, mu, nu);
    add_product(leaves, adjoint(staples), u(behind, mu));
    const auto g = 0.25 * traceless_antihermitian(leaves);
    plane < 3 ? with_x.store(x, plane, g) : duals.store(x, plane - 3, g);
  }
};

/// The terms of FieldStrength's members, for a plane and its dual.
struct Densities {
  template <class X, class G, class P>
  KOKKOS_FUNCTION auto operator()(const X& x, int pair, const G& with_x, const G& duals,
                                  const P& plaquettes) const {
    const auto g = with_x(x, pair);
    const auto dual = duals(x, pair);
    return Kokkos::Array<typename X::Number, 3>{
        {norm2(g) + norm2(dual), plaquettes(x, pair) + plaquettes(x, pair + 3), inner(g, dual).re}};
  }
};

}  // namespace

FieldStrength Clovers::measure(const LinkField<double>& links) const {
  const Lattice& lattice = links.lattice();
  for_each_site(m_exec, {"quarkos::clovers", {60 * 198}}, all_indices(lattice, 6),
                read(links, reach(1, Corners::diagonal)), write(m_with_x), write(m_duals),
                write(m_plaquettes), SetClovers{});
  const auto [squares, plaquettes, overlap] =
      sum_sites(m_exec, "quarkos::clovers::sums", all_indices(lattice, 3), read(m_with_x),
                read(m_duals), read(m_plaquettes), Densities{});
  const auto volume = static_cast<double>(lattice.volume());
  return {squares / volume, 2 * plaquettes / volume,
          overlap / (4 * std::numbers::pi * std::numbers::pi)};
}

FieldStrength field_strength(const Kokkos::DefaultExecutionSpace& exec,
                             const LinkField<double>& links) {
  require_bare_su3("field_strength", exec, links);
  return Clovers(exec, links.lattice()).measure(links);
}

}  // namespace quarkos
