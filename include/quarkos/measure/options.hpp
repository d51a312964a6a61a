#pragma once

/// \file
/// What the measurements are asked for.

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

namespace quarkos {

enum class FlowAction { wilson, symanzik };
inline constexpr std::array all_flow_actions{FlowAction::wilson, FlowAction::symanzik};

struct FlowOptions {
  FlowAction action = FlowAction::wilson;
  double step = 0.02;
  /// With a fixed step, it is rounded to a whole number of those.
  double time = 0;
  /// If set, `step` is only the first. Each then keeps its estimated error on every link below
  /// this.
  std::optional<double> tolerance = {};
};

enum class Gauge { coulomb, landau };
inline constexpr std::array all_gauges{Gauge::coulomb, Gauge::landau};

struct GaugeFixOptions {
  Gauge gauge = Gauge::coulomb;
  /// For gauge_violation().
  double tolerance = 1e-12;
  int max_sweeps = 100000;
  /// From 1 and below 2. By default it rises from 1.7 as the sweeps go on.
  std::optional<double> overrelaxation = {};
  /// MILC's rule, in place of the tolerance: it ends once a sweep changes the mean of Re tr U / 3
  /// by less than this, or else at `max_sweeps`, which is then no error.
  std::optional<double> least_gain = {};
};

/// A HISQ quark that is measured with. Its time is antiperiodic.
struct ValenceQuark {
  double mass;
  double naik_epsilon = 0;
  /// θ along x, y and z, for ψ(x + L) = exp(iπθ) ψ(x).
  std::array<double, 3> twist = {};
};

enum class Source { point, corner_wall, random_wall };
inline constexpr std::array all_sources{Source::point, Source::corner_wall, Source::random_wall};

/// The mesons that are local in space. Those of the rho are means over its three directions.
enum class Channel { pion5, pion05, rhoi, rhoi0 };
inline constexpr std::array all_channels{Channel::pion5, Channel::pion05, Channel::rhoi,
                                         Channel::rhoi0};

struct SpectrumOptions {
  Source source = Source::point;
  /// The correlators are means over these, each counted from its own origin.
  std::vector<std::array<int, 4>> origins = {{0, 0, 0, 0}};
  std::vector<Channel> channels = {all_channels.begin(), all_channels.end()};
  /// The solves' relative residual.
  double tolerance = 1e-10;
  int max_iterations = 100000;
  /// For the Coulomb gauge of a corner wall.
  double gauge_tolerance = GaugeFixOptions{}.tolerance;
  /// These two are for a random wall, at each origin. The noise also depends on the links.
  int vectors = 1;
  std::uint64_t seed = 1;
};

struct CondensateOptions {
  int vectors = 12;
  /// The noise also depends on the links.
  std::uint64_t seed = 1;
  double tolerance = 1e-10;
  int max_iterations = 100000;
};

/// The enumerators' names, with hyphens for underscores.
inline const char* to_string(FlowAction action) {
  return std::array{"wilson", "symanzik"}.at(static_cast<int>(action));
}
inline const char* to_string(Gauge gauge) {
  return std::array{"coulomb", "landau"}.at(static_cast<int>(gauge));
}
inline const char* to_string(Source source) {
  return std::array{"point", "corner-wall", "random-wall"}.at(static_cast<int>(source));
}
inline const char* to_string(Channel channel) {
  return std::array{"pion5", "pion05", "rhoi", "rhoi0"}.at(static_cast<int>(channel));
}

}  // namespace quarkos
