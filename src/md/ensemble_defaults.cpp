#include "md/ensemble_defaults.hpp"

#include <algorithm>
#include <cmath>
#include <iomanip>

#include <quarkos/md/hisq_term.hpp>

#include "md/scheme_table.hpp"

namespace quarkos::detail {
namespace {

template <class T>
T& or_default(std::optional<T>& option, const std::type_identity_t<T>& usual) {
  return option ? *option : option.emplace(usual);
}

void require_positive(const char* name, double value) {
  require(value > 0 && std::isfinite(value), name, " is ", value, " but must be positive");
}

void require_fraction(const char* name, double value) {
  require(0 < value && value < 1, name, " is ", value, " but must lie between 0 and 1");
}

void require_between(const char* name, int value, int least, int most = INT32_MAX) {
  require(least <= value && value <= most, name, " is ", value, " but must be from ", least, " to ",
          most);
}

template <class T>
void refuse(const std::optional<T>& option, const char* name, const char* reason) {
  require(!option, name, " has no use ", reason, "; leave it out");
}

/// To two digits, for a tidy file of options.
double rounded(double number) { return std::stod(concatenate(std::setprecision(2), number)); }

double volume_of(const EnsembleOptions& options) {
  double volume = 1;
  for (const int extent : *options.lattice) volume *= extent;
  return volume;
}

void complete_gauge_action(EnsembleOptions& o) {
  require(o.beta.has_value(), "a new run needs beta");
  require(*o.beta >= 0 && std::isfinite(*o.beta), "beta is ", *o.beta, " but must be 0 or more");
  if (or_default(o.gauge_action, GaugeLoops::wilson) == GaugeLoops::wilson)
    return refuse(o.u0, "u0", "with the gauge-action wilson");
  require(o.u0 || o.gauge_action == GaugeLoops::symanzik_tree,
          "symanzik-1loop needs u0, which is near the fourth root of the plaquette");
  require(0 < or_default(o.u0, 1) && *o.u0 <= 1, "u0 is ", *o.u0,
          " but must be positive and at most 1");
}

void complete_quarks(EnsembleOptions& o) {
  constexpr int max_quarks = 16;
  require(o.masses.size() <= max_quarks, "there are over ", max_quarks, " masses");
  if (o.masses.empty() && o.flavors == std::vector{0}) o.flavors.clear();
  require(o.flavors.size() == o.masses.size(), "there are ", o.masses.size(), " masses and ",
          o.flavors.size(), " numbers of flavors; give one for each mass, as in 2,1,1");
  for (const double mass : o.masses)
    require(1e-6 <= mass && mass <= 1e4, "a mass is ", mass, " but must be from 1e-6 to 1e4");
  for (const int flavors : o.flavors) require_between("a number of flavors", flavors, 1, 64);
  o.naik_epsilons = epsilons_for(o.masses, o.naik_epsilons);
  require(o.naik_epsilons.size() == o.masses.size(), "there are ", o.masses.size(), " masses and ",
          o.naik_epsilons.size(), " naik-epsilons; give one for each mass, as in 0,0,auto");
  for (const auto& epsilon : o.naik_epsilons) {
    require(std::fabs(*epsilon) <= 2, "a Naik epsilon is ", *epsilon,
            " but must be from -2 to 2; its series holds only for masses up to about 1.3");
  }
}

void complete_schedule(EnsembleOptions& o) {
  require(o.trajectories.has_value(), "a new run needs the number of trajectories");
  require_between("trajectories", *o.trajectories, 0, INT32_MAX - 1);
  or_default(o.seed, 1);
  require_between("warmup", or_default(o.warmup, o.start ? 0 : 50), 0);
  require_between("save-every", or_default(o.save_every, 10), 0);
  require(std::ranges::count(save_formats, or_default(o.save_format, FileFormat::nersc)) == 1,
          "save-format is ", to_string(*o.save_format), " but must be nersc, ildg or scidac");
}

void complete_integrator(EnsembleOptions& o) {
  const bool has_quarks = !o.masses.empty();
  require_positive("length", or_default(o.length, 1));
  require_fraction("acceptance", or_default(o.acceptance, 0.8));
  or_default(o.force_precision, ForcePrecision::float32);
  const SchemeTable& scheme =
      table_of(or_default(o.integrator, has_quarks ? Scheme::omelyan : Scheme::force_gradient));
  require(has_quarks || scheme.scales == 1, "the integrator ", scheme.name, " needs quarks");
  if (o.steps) require_between("steps", *o.steps, 1, max_steps);
  require(o.steps.value_or(0) % scheme.period == 0, "the integrator ", scheme.name,
          " needs an even number of steps");
  if (!has_quarks || scheme.scales == 2)
    return refuse(o.gauge_steps, "gauge-steps", "without quarks or with 3g1f");
  require_between("gauge-steps", or_default(o.gauge_steps, 1), 1, max_steps);
}

/// A quark that is nearly as heavy takes its place, as their ratio would be all but 1.
double usual_regulator(const std::vector<double>& masses) {
  constexpr double usual = 0.2;
  double regulator = usual;
  for (const double mass : masses) {
    if (mass > usual / 2) regulator = std::min(regulator, mass);
  }
  return std::ranges::min(masses) < regulator ? regulator : 0;
}

/// Evenly in the logarithm. A wider ratio has spikes in its force that the steps cannot follow.
std::vector<double> usual_hasenbusch_masses(double lightest, double regulator) {
  constexpr double widest_ratio = 25;
  std::vector<double> masses;
  if (regulator <= lightest) return masses;
  const double ratios = std::ceil(std::log(regulator / lightest) / std::log(widest_ratio));
  for (int k = 1; k < ratios; ++k)
    masses.push_back(rounded(lightest * std::pow(regulator / lightest, k / ratios)));
  return masses;
}

void complete_split(EnsembleOptions& o) {
  const double lightest = std::ranges::min(o.masses);
  const double regulator = or_default(o.regulator_mass, usual_regulator(o.masses));
  require(regulator >= 0 && std::isfinite(regulator), "regulator-mass is ", regulator,
          " but must be positive, or 0 for none");
  double below = 0;
  for (const double mass :
       or_default(o.hasenbusch_masses, usual_hasenbusch_masses(lightest, regulator))) {
    require(mass > std::max(below, lightest) && (regulator == 0 || mass < regulator),
            "the Hasenbusch mass ", mass, " is out of order: they must rise from above the ",
            "lightest quark's, and stay below the regulator-mass ", regulator);
    below = mass;
  }
  const bool is_split = regulator > lightest || below > 0;
  require_between("roots", or_default(o.roots, is_split ? 3 : 1), 1, 64);
}

void complete_solves(EnsembleOptions& o) {
  // Errors of the force add to ΔH as the root of the volume.
  const auto usual = [&](double factor) {
    return rounded(std::min(factor / std::sqrt(volume_of(o)), 1e-3));
  };
  require_fraction("force-tolerance", or_default(o.force_tolerance, usual(0.15)));
  require(*o.force_tolerance >= 1e-7 || o.force_precision != ForcePrecision::float32,
          "force-tolerance is ", *o.force_tolerance, ", which needs the force-precision double");
  require_fraction("force-fit-error", or_default(o.force_fit_error, usual(0.05)));
  require_fraction("action-tolerance", or_default(o.action_tolerance, 1e-10));
  require_fraction("action-fit-error",
                   or_default(o.action_fit_error, HisqTermOptions{}.action_fit_error));
  double bound = 0;
  for (const auto& epsilon : o.naik_epsilons)
    bound = std::max(bound, default_spectrum_bound(*epsilon));
  require_positive("spectrum-bound", or_default(o.spectrum_bound, bound));
  require_between("max-iterations", or_default(o.max_iterations, 100000), 1);
  require_between("forces-every", or_default(o.forces_every, 10), 0);
}

}  // namespace

std::vector<std::optional<double>> epsilons_for(const std::vector<double>& masses,
                                                std::vector<std::optional<double>> epsilons) {
  if (epsilons.empty()) epsilons.assign(masses.size(), 0);
  if (epsilons.size() == 1 && !epsilons[0] && !masses.empty()) epsilons.resize(masses.size());
  for (std::size_t i = 0; i < std::min(masses.size(), epsilons.size()); ++i)
    or_default(epsilons[i], series_naik_epsilon(masses[i]));
  return epsilons;
}

EnsembleOptions completed(EnsembleOptions options) {
  complete_gauge_action(options);
  complete_quarks(options);
  complete_schedule(options);
  complete_integrator(options);
  if (options.masses.empty()) {
    const EnsembleOptions& o = options;
    require(!(o.regulator_mass || o.hasenbusch_masses || o.roots || o.force_tolerance ||
              o.force_fit_error || o.action_tolerance || o.action_fit_error || o.spectrum_bound ||
              o.max_iterations || o.forces_every),
            "there are options for quarks, but no masses");
    return options;
  }
  complete_split(options);
  complete_solves(options);
  return options;
}

std::vector<Determinant> determinants_of(const EnsembleOptions& options) {
  if (options.masses.empty()) return {};
  std::vector<Quark> quarks;
  for (std::size_t i = 0; i < options.masses.size(); ++i)
    quarks.push_back({options.masses[i], options.flavors[i], *options.naik_epsilons[i]});
  Split split{*options.hasenbusch_masses, *options.roots};
  if (*options.regulator_mass > 0) split.masses.push_back(*options.regulator_mass);
  return split_determinant(quarks, split);
}

double guessed_steps(const EnsembleOptions& options) {
  // For each scheme: the steps for an acceptance of 0.8 on 8³ × 16 at 0.12 fm, and the fewest that
  // do not resonate with the gauge field's quickest modes.
  struct Steps {
    double measured, stable;
  };
  constexpr std::array<Steps, all_schemes.size()> with_quarks{
      {{13, 8}, {3.4, 4}, {3.8, 4}, {8.5, 8}}};
  constexpr std::array<Steps, all_schemes.size()> quenched{{{40, 8}, {13, 4}, {5.4, 4}}};
  const auto [measured, stable] =
      (options.masses.empty() ? quenched : with_quarks).at(static_cast<int>(*options.integrator));
  const int order = table_of(*options.integrator).order;
  return *options.length *
         std::max(measured * std::pow(volume_of(options) / 8192, 0.5 / order), stable);
}

}  // namespace quarkos::detail
