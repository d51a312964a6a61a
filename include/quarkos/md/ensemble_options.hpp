#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <quarkos/io/format.hpp>
#include <quarkos/md/scheme.hpp>

namespace quarkos {

/// With β and u0 as in MILC.
enum class GaugeLoops {
  wilson,
  symanzik_tree,
  symanzik_one_loop,  ///< for HISQ sea quarks, of all the flavours together
};

inline constexpr std::array all_gauge_actions{GaugeLoops::wilson, GaugeLoops::symanzik_tree,
                                              GaugeLoops::symanzik_one_loop};

/// "wilson", "symanzik-tree" or "symanzik-1loop".
const char* to_string(GaugeLoops action);

enum class ForcePrecision { float32, float64 };

inline constexpr std::array all_force_precisions{ForcePrecision::float32, ForcePrecision::float64};

/// "single" or "double".
const char* to_string(ForcePrecision precision);

/// Those that name a configuration's trajectory and action, and that MILC reads.
inline constexpr std::array save_formats{FileFormat::nersc, FileFormat::ildg, FileFormat::scidac};

/// Among `naik_epsilons`, it stands for series_naik_epsilon() of the mass.
inline constexpr std::nullopt_t from_series = std::nullopt;

/// All that defines a run. What is unset or empty is taken from the run in the folder, and for a
/// new run has the default that docs/ensembles.md gives.
struct EnsembleOptions {
  /// The extents of a cold start.
  std::optional<std::array<int, 4>> lattice = {};
  /// A gauge file to start from.
  std::optional<std::string> start = {};

  std::optional<double> beta = {};
  std::optional<GaugeLoops> gauge_action = {};
  std::optional<double> u0 = {};
  /// These three have an entry for each sea quark.
  std::vector<double> masses = {};
  std::vector<int> flavors = {};
  std::vector<std::optional<double>> naik_epsilons = {};

  std::optional<std::uint64_t> seed = {};
  /// So many trajectories are accepted without a test, and adjust the steps.
  std::optional<int> warmup = {};
  /// The total, with the warm-up.
  std::optional<int> trajectories = {};
  /// 0 saves none.
  std::optional<int> save_every = {};
  std::optional<FileFormat> save_format = {};
  /// How often each determinant's force is measured. 0 is never.
  std::optional<int> forces_every = {};

  std::optional<double> length = {};
  /// The outer steps. Without them, the warm-up finds those that give `acceptance`.
  std::optional<int> steps = {};
  std::optional<double> acceptance = {};
  std::optional<Scheme> integrator = {};
  /// In each drift of the quarks' time scale.
  std::optional<int> gauge_steps = {};

  /// The last mass of the Split, or 0 for none, and those below it.
  std::optional<double> regulator_mass = {};
  std::optional<std::vector<double>> hasenbusch_masses = {};
  std::optional<int> roots = {};

  std::optional<ForcePrecision> force_precision = {};
  /// These are as in HisqTermOptions.
  std::optional<double> force_tolerance = {};
  std::optional<double> force_fit_error = {};
  std::optional<double> action_tolerance = {};
  std::optional<double> action_fit_error = {};
  std::optional<double> spectrum_bound = {};
  std::optional<int> max_iterations = {};

  friend bool operator==(const EnsembleOptions&, const EnsembleOptions&) = default;
};

/// A JSON object with a line for each option that is set. Keys have hyphens for underscores.
std::string options_text(const EnsembleOptions& options);

/// The reverse. It takes comments, and refuses unknown and repeated keys.
EnsembleOptions parse_options(std::string_view text);

/// `base`, with all that `changes` sets.
EnsembleOptions overridden(EnsembleOptions base, const EnsembleOptions& changes);

}  // namespace quarkos
