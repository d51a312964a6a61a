/// \file
/// The traces of the gauge action's loops. One kernel finds each site's, and a second one sums
/// them, which leaves a GPU's registers to the first.

#include <quarkos/gauge/action.hpp>
#include <quarkos/kernel/for_each.hpp>
#include <quarkos/kernel/sums.hpp>

#include "gauge/walker.hpp"

namespace quarkos {
namespace detail {

enum Shape : int { plaquettes, rectangles, parallelograms, shape_count };

/// The task is the shape. Each loop is one path against the same steps in the opposite order.
template <class Real>
struct TraceLoops {
  using Bounds = BoundsFor<Real, 2, 4>;
  static constexpr bool unchecked = true;

  ShapeWeights<bool> wanted;

  template <class X, class Links, class Traces>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const X& x, int shape, const Links& links,
                                              const Traces& traces) const {
    const Walker<Links> walker{links};
    decltype(traces(x)) sum{};
    QUARKOS_KEEP_LOOP
    for (int a = 0; a < step_count; a += 2) {
      QUARKOS_KEEP_LOOP
      for (int b = a + 2; b < step_count; ++b) {
        if (shape == plaquettes && wanted.plaquette && !goes_backwards(b)) {
          sum = sum + inner(walker.path(x, b, a), walker.path(x, a, b)).re;
        }
        QUARKOS_KEEP_LOOP
        for (int rho = 0; rho < step_count; ++rho) {
          if (!counts(shape, a, rho, b)) continue;
          const auto one_way = walker.path(x, a, rho, b);
          sum = sum + inner(walker.path(x, b, rho, a), one_way).re;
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

struct ReadTraces {
  template <class X, class Traces>
  KOKKOS_FUNCTION auto operator()(const X& x, const Traces& traces) const {
    return Kokkos::Array<typename X::Number, shape_count>{
        {traces(x, plaquettes), traces(x, rectangles), traces(x, parallelograms)}};
  }
};

}  // namespace detail

template <class Real, class Space>
LoopSums GaugeAction<Real, Space>::weighted_sums(Frame& frame, const Links& links,
                                                 const Weights& weights) {
  const auto traces = frame.template field<Traces>({.components = detail::shape_count});
  const detail::ShapeWeights<bool> wanted{weights.plaquette != 0, weights.rectangle != 0,
                                          weights.parallelogram != 0};
  const int products = (wanted.plaquette ? 6 * 2 : 0) + (wanted.rectangle ? 12 * 4 : 0) +
                       (wanted.parallelogram ? 16 * 4 : 0);
  for_each_site(m_exec, {"quarkos::gauge::trace_loops", {products * detail::product_flops}},
                all_values(traces), read(links, reach(depth, Corners::all), from_border),
                write(traces), detail::TraceLoops<Real>{wanted});
  const auto [plaquette, rectangle, parallelogram] = sum_sites(
      m_exec, {"quarkos::gauge::sum_traces", {3}}, m_lattice, read(traces), detail::ReadTraces{});
  return {weights.plaquette * plaquette, weights.rectangle * rectangle,
          weights.parallelogram * parallelogram};
}

template LoopSums GaugeAction<unit::Real, unit::Space>::weighted_sums(Frame&, const Links&,
                                                                      const Weights&);

}  // namespace quarkos
