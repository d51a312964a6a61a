#pragma once

/// \file
/// The traces of the gauge action's loops. One kernel finds each site's, on packs where there are
/// any, and a second one sums them.

#include <quarkos/field/for_each.hpp>
#include <quarkos/gauge/action.hpp>

#include "gauge/walker.hpp"

namespace quarkos {
namespace detail {

enum Shape : int { plaquettes, rectangles, parallelograms, shape_count };

/// The task is the shape. Each loop is one path against the same steps in the opposite order.
template <class Links, class Traces>
struct TraceLoops {
  using Bounds = BoundsFor<typename Links::real_type, 2, 4>;

  Walker<typename Links::raw_accessor_type> walker;
  typename Traces::raw_accessor_type traces;
  ShapeWeights<bool> wanted;

  template <class Site>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Site& x, int shape) const {
    decltype(traces(x)) sum{};
    QUARKOS_KEEP_LOOP
    for (int a = 0; a < step_count; a += 2) {
      QUARKOS_KEEP_LOOP
      for (int b = a + 2; b < step_count; ++b) {
        if (shape == plaquettes && wanted.plaquette && !goes_backwards(b)) {
          sum[0] = sum[0] + inner(walker.path(x, b, a), walker.path(x, a, b));
        }
        QUARKOS_KEEP_LOOP
        for (int rho = 0; rho < step_count; ++rho) {
          if (!counts(shape, a, rho, b)) continue;
          const auto one_way = walker.path(x, a, rho, b);
          sum[0] = sum[0] + inner(walker.path(x, b, rho, a), one_way);
        }
      }
    }
    traces.store(x, shape, sum);
  }

  /// The loop a ρ b −a −ρ −b is a parallelogram if its three axes differ, and otherwise a
  /// rectangle. This picks each once, given that a goes forwards along a lower axis than b.
  KOKKOS_FORCEINLINE_FUNCTION bool counts(int shape, int a, int rho, int b) const {
    if (shape == rectangles)
      return wanted.rectangle && !goes_backwards(b) && (rho == a || rho == b);
    return shape == parallelograms && wanted.parallelogram && axis_of(rho) > axis_of(b);
  }
};

template <class Traces>
struct ReadTraces {
  typename Traces::raw_accessor_type traces;

  KOKKOS_FUNCTION Kokkos::Array<double, shape_count> operator()(const Coords& x) const {
    return {traces(x, plaquettes)[0].re, traces(x, rectangles)[0].re,
            traces(x, parallelograms)[0].re};
  }
};

}  // namespace detail

template <class Real, class Space>
LoopSums GaugeAction<Real, Space>::weighted_sums(const Links& links,
                                                 const detail::ShapeWeights<double>& weights) {
  using detail::shape_count;
  if (!m_traces) {
    m_traces = detail::make_collectively<Traces>(m_exec, m_lattice, {.components = shape_count});
  }
  const detail::ShapeWeights<bool> wanted{weights.plaquette != 0, weights.rectangle != 0,
                                          weights.parallelogram != 0};
  const int products = (wanted.plaquette ? 6 * 2 : 0) + (wanted.rectangle ? 12 * 4 : 0) +
                       (wanted.parallelogram ? 16 * 4 : 0);
  constexpr double trace_bytes = int{shape_count} * detail::record_bytes<Traces>;
  const Box sites = m_lattice.geometry().local_box();

  const Work tracing{products * detail::product_flops,
                     4 * detail::record_bytes<Links> + trace_bytes};
  detail::for_each(m_exec, links, {"quarkos::gauge::trace_loops", tracing},
                   {.box = sites, .tasks = shape_count},
                   detail::TraceLoops<Links, Traces>{
                       {detail::stencil_accessor(links)}, m_traces->raw_accessor(), wanted});
  const auto [plaquette, rectangle, parallelogram] = detail::sum_over_sites<shape_count>(
      m_exec, m_lattice, {"quarkos::gauge::sum_traces", {shape_count, trace_bytes}}, {sites},
      detail::ReadTraces<Traces>{m_traces->raw_accessor()});
  return {weights.plaquette * plaquette, weights.rectangle * rectangle,
          weights.parallelogram * parallelogram};
}

}  // namespace quarkos

#define QUARKOS_INSTANTIATE_LOOP_SUMS(Real, Space)                        \
  template LoopSums GaugeAction<Real, Space>::weighted_sums(const Links&, \
                                                            const detail::ShapeWeights<double>&);
