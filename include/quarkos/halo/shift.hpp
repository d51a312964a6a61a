#pragma once

#include <quarkos/field/for_each.hpp>
#include <quarkos/halo/stencil.hpp>

namespace quarkos {
namespace detail {

template <class Storage, class In>
struct ShiftRecords {
  Storage out;
  In in;
  int axis;
  int distance;

  template <class Site>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Site& x, int component) const {
    out.store(x, component, StoredRecord::at(in, hop(x, axis, distance), component));
  }
};

/// The shortest distance that leads to the same site. Collective: the ranks must agree on it.
int shortest_distance(const char* call, const Lattice& lattice, Axis axis, int distance);

/// Requires that `out` holds the sites which those of `in` reach in `distance` steps.
void check_shift(const char* call, const FieldBase& out, const FieldBase& in, int distance);

/// Compressed links take their signs from their sites, so the signs must not change along `axis`.
void check_shift_of_compressed(const FieldBase& out, const FieldBase& in, int axis, int distance);

/// The sweep over `out`, and its sites that find their source on this rank.
Stencil shift_stencil(const KernelInfo& info, const FieldBase& out, int axis, int distance,
                      Overlap overlap);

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

  /// See run_stencil().
  template <bool Lean, class KernelFor>
  void run(const KernelInfo& info, Tuning tuning, const F& out, const F& in,
           const KernelFor& kernel_for) {
    tuning.with("axis", m_axis).with("depth", m_distance);
    run_stencil<Lean>(m_exec, shift_stencil(info, out, m_axis, m_distance, m_overlap), tuning, out,
                      in, m_halo, {}, kernel_for);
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
    const Work work{0, 2 * detail::record_bytes<F> * in.components()};
    m_move.template run<true>(
        {"quarkos::shift", work}, detail::tuning_for(in), out, in, [&](const auto& source) {
          return detail::ShiftRecords<decltype(F::raw_accessor_type::storage),
                                      std::decay_t<decltype(source)>>{
              out.raw_accessor().storage, source, m_move.axis(), m_move.distance()};
        });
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
