#pragma once

#include <cstdlib>
#include <type_traits>

#include <quarkos/kernel/shift.hpp>

namespace quarkos {
namespace detail {

struct TransportAlongLine {
  static constexpr bool unchecked = true;  // a displaced halo has no reach
  static constexpr bool one_version = true;
  int axis;
  int distance;

  template <class X, class Out, class In, class Links>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const X& x, int component, const Out& out,
                                              const In& in, const Links& links) const {
    auto value = in(hop(x, axis, distance), component);
    QUARKOS_KEEP_LOOP
    for (int step = distance; step != 0; step -= distance > 0 ? 1 : -1) {
      const auto link = links(hop(x, axis, distance > 0 ? step - 1 : step), axis);
      value = distance > 0 ? link * value : adjoint(link) * value;
    }
    out.store(x, component, value);
  }
};

/// The links that a line of `distance` steps crosses beyond the local box. Collective.
HaloOptions links_along_line(const Lattice& lattice, Axis axis, int distance);

}  // namespace detail

/// A plan for the parallel transport of vectors, spinors or matrices along an axis μ:
///
///     out(x) = U_μ(x) U_μ(x+μ) … U_μ(x+(d−1)μ) in(x+dμ)     for a distance d > 0
///     out(x) = U_μ(x−μ)† U_μ(x−2μ)† … U_μ(x−|d|μ)† in(x−|d|μ)   for d < 0
///
/// `Links` is a link field, compressed or not, that computes in the precision of `F`. All calls are
/// collective.
template <class F, class Links>
class CovariantShift {
  using Exec = typename F::execution_space;
  static_assert(!F::kind_type::directed && std::is_same_v<typename Links::kind_type, kind::Links>,
                "quarkos::CovariantShift moves vectors, spinors or matrices along links");
  static_assert(std::is_same_v<typename F::real_type, typename Links::real_type>,
                "quarkos::CovariantShift needs links that compute in the field's precision");

 public:
  /// Serves the sources that have the lattice, the parity and the components of `like`, and the
  /// link fields of the type of `links`. The distance is at most max_border either way.
  CovariantShift(const Exec& exec, const F& like, const Links& links, Axis axis, int distance,
                 const StencilOptions& options = {})
      : m_link_halo(exec, links, detail::links_along_line(like.lattice(), axis, distance)),
        m_move(exec, like, axis, distance,
               detail::agreed("CovariantShift", like.lattice(), options).overlap) {}

  /// `out` is another field. It has the parity of `in`, or for an odd distance the opposite one.
  void apply(const F& out, const F& in, const Links& links) {
    const char* call = "CovariantShift::apply";
    m_move.check(call, out, in);
    detail::require_sites(call, in.lattice(), links);

    const double steps = std::abs(m_move.distance());
    const Work work{steps * detail::product_flops * F::kind_type::reals / 18 * in.components(),
                    2 * detail::record_bytes<F> * in.components() + detail::record_bytes<Links>};
    m_move.run({"quarkos::covariant_shift", work}, out, in,
               detail::DeclaredField<Links, detail::Role::read_halo>{.field = links,
                                                                     .own_halo = &m_link_halo},
               detail::TransportAlongLine{m_move.axis(), m_move.distance()});
  }

 private:
  Halo<Links> m_link_halo;
  detail::Displacement<F> m_move;
};

/// CovariantShift::apply, once.
template <class Kind, class Format, class LinkFormat, class Space>
void covariant_shift(const ExecutionSpace<Space>& exec, const Field<Kind, Format, Space>& out,
                     const Field<Kind, Format, Space>& in,
                     const LinkField<LinkFormat, Space>& links, Axis axis, int distance,
                     const StencilOptions& options = {}) {
  CovariantShift<Field<Kind, Format, Space>, LinkField<LinkFormat, Space>> plan(
      exec, in, links, axis, distance, options);
  plan.apply(out, in, links);
  detail::fence(exec, "quarkos::covariant_shift");  // the kernels use the plan's buffers
}

}  // namespace quarkos
