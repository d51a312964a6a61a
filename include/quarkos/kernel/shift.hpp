#pragma once

#include <quarkos/kernel/for_each.hpp>

namespace quarkos {
namespace detail {

/// It moves records as they are stored, which no accessor that decodes them could.
struct ShiftRecords {
  static constexpr bool unchecked = true;
  int axis;
  int distance;

  template <class X, class Out, class In>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const X& x, int component, const Out& out,
                                              const In& in) const {
    out.storage.store(x, component, StoredRecord::at(in, hop(x, axis, distance), component));
  }
};

/// The shortest distance that leads to the same site. Collective: the ranks must agree on it.
int shortest_distance(const char* call, const Lattice& lattice, Axis axis, int distance);

/// Requires that `out` holds the sites which those of `in` reach in `distance` steps.
void check_shift(const char* call, const FieldBase& out, const FieldBase& in, int distance);

/// Compressed links take their signs from their sites, so the signs must not change along `axis`.
void check_shift_of_compressed(const FieldBase& out, const FieldBase& in, int axis, int distance);

/// Brings the sites of a source that lie `distance` along an axis to a kernel.
template <class F>
class Displacement {
 public:
  Displacement(const typename F::execution_space& exec, const F& like, Axis axis, int distance,
               Overlap overlap)
      : m_exec(exec),
        m_axis(static_cast<int>(axis)),
        m_distance(distance),
        m_parity(like.parity()),
        m_overlap(overlap),
        m_halo(HaloInternals::displaced(
            exec, like, hop(Coords{}, m_axis, like.lattice().border(distance)[m_axis]))) {}

  int axis() const { return m_axis; }
  int distance() const { return m_distance; }

  void check(const char* call, const F& out, const F& in) const {
    HaloInternals::exchange(m_halo).require_match(call, in);
    require(in.parity() == m_parity, call, ": the source holds the ", in.parity(),
            " sites, but the shift was made for the ", m_parity, " ones");
    check_shift(call, out, in, m_distance);
    require_distinct(call, out, in);
  }

  /// `out` and `in` are the kernel's first fields.
  template <class... Rest>
  void run(Loop loop, const F& out, const F& in, const Rest&... rest) {
    loop = loop.with_overlap(m_overlap).with_key("axis", m_axis).with_key("depth", m_distance);
    for_each_site(m_exec, loop, all_values(out), write(out),
                  DeclaredField<F, Role::read_halo>{.field = in, .own_halo = &m_halo}, rest...);
  }

 private:
  typename F::execution_space m_exec;
  int m_axis;
  int m_distance;
  Parity m_parity;
  Overlap m_overlap;
  Halo<F> m_halo;
};

}  // namespace detail

/// A plan for out(x) = in(x + distance along an axis), for any kind of field in any format. The
/// values move as they are stored. All calls are collective.
template <class F>
class Shift {
  using Exec = typename F::execution_space;

 public:
  /// Serves the sources that have the lattice, the parity and the components of `like`. The
  /// distance may be negative, and longer than the lattice.
  Shift(const Exec& exec, const F& like, Axis axis, int distance,
        const StencilOptions& options = {})
      : m_move(exec, like, axis, detail::shortest_distance("Shift", like.lattice(), axis, distance),
               detail::agreed("Shift", like.lattice(), options).overlap) {}

  /// `out` is another field. It has the parity of `in`, or for an odd distance the opposite one.
  void apply(const F& out, const F& in) {
    m_move.check("Shift::apply", out, in);
    if constexpr (decltype(F::raw_accessor_type::codec)::restricted) {
      detail::check_shift_of_compressed(out, in, m_move.axis(), m_move.distance());
    }
    m_move.run({"quarkos::shift", {0, 2 * detail::record_bytes<F> * in.components()}}, out, in,
               detail::ShiftRecords{m_move.axis(), m_move.distance()});
  }

 private:
  detail::Displacement<F> m_move;
};

/// Shift::apply, once.
template <class Kind, class Format, class Space>
void shift(const ExecutionSpace<Space>& exec, const Field<Kind, Format, Space>& out,
           const Field<Kind, Format, Space>& in, Axis axis, int distance,
           const StencilOptions& options = {}) {
  Shift<Field<Kind, Format, Space>> plan(exec, in, axis, distance, options);
  plan.apply(out, in);
  detail::fence(exec, "quarkos::shift");  // the kernels use the plan's buffers
}

}  // namespace quarkos
