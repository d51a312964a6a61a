#include "md/chain.hpp"

#include <cmath>
#include <numeric>

#include <quarkos/gauge/observables.hpp>
#include <quarkos/md/gauge_term.hpp>
#include <quarkos/md/hisq_term.hpp>
#include <quarkos/md/hmc.hpp>

#include "md/ensemble_defaults.hpp"
#include "md/scheme_table.hpp"

namespace quarkos::detail {
namespace {

using Exec = Kokkos::DefaultExecutionSpace;

HisqTermOptions sea_of(const EnsembleOptions& options) {
  return {.force_tolerance = options.force_tolerance,
          .action_tolerance = options.action_tolerance,
          .max_iterations = *options.max_iterations,
          .determinants = determinants_of(options),
          .force_fit_error = options.force_fit_error,
          .action_fit_error = *options.action_fit_error,
          .spectrum_bound = options.spectrum_bound};
}

template <class Real>
Chain chain_in(const Exec& exec, const Lattice& lattice, const EnsembleOptions& options,
               std::uint64_t key, const std::function<void()>& watch) {
  const Scheme scheme = *options.integrator;
  const int period = table_of(scheme).period;
  const auto gauge = std::make_shared<GaugeTerm<Real>>(exec, lattice, couplings_of(options));
  std::shared_ptr<HisqTerm<Real>> quarks;
  TimeScales<Real> scales{{{gauge}, period, scheme}};
  if (!options.masses.empty()) {
    quarks = std::make_shared<HisqTerm<Real>>(exec, lattice, sea_of(options));
    scales = {{{quarks}, period, scheme}, {{gauge}}};
    if (options.gauge_steps) scales[1] = {{gauge}, *options.gauge_steps, Scheme::force_gradient};
  }
  const auto hmc =
      std::make_shared<Hmc<Real>>(exec, lattice, scales, HmcOptions{*options.length, key, watch});

  return [=](const LinkField<double>& links, int number, int steps) {
    TrajectoryRecord record{
        .trajectory = number, .warmup = number <= *options.warmup, .steps = steps};
    hmc->set_steps(steps);
    try {
      const TrajectoryReport report =
          hmc->run_trajectory(links, number, record.warmup ? Accept::always : Accept::metropolis);
      record.delta_h = report.delta_h;
      record.accepted = report.accepted;
    } catch (const EnergyNotFinite&) {
      record.delta_h = NAN;
    }
    record.plaquette = measure_gauge(exec, links).plaquette();
    record.gauge_force = hmc->forces().back();
    if (!quarks) return record;
    record.quark_force = hmc->forces().front();
    record.iterations = quarks->iterations();
    if (*options.forces_every > 0 && number % *options.forces_every == 0)
      record.determinant_forces = quarks->forces(links);
    return record;
  };
}

}  // namespace

GaugeCouplings couplings_of(const EnsembleOptions& options) {
  if (options.gauge_action == GaugeLoops::wilson) return {*options.beta};
  const double u0 = *options.u0;
  const double flavors = std::accumulate(options.flavors.begin(), options.flavors.end(), 0);
  // −ln u0 stands for the coupling, which only the one-loop weights depend on.
  const double log_u0 = options.gauge_action == GaugeLoops::symanzik_one_loop ? std::log(u0) : 0;
  return {.beta = *options.beta,
          .rectangle = -(1 - (0.6264 - 1.1746 * flavors) * log_u0) / (20 * u0 * u0),
          .parallelogram = (0.0433 - 0.0156 * flavors) * log_u0 / (u0 * u0)};
}

Chain make_chain(const Exec& exec, const Lattice& lattice, const EnsembleOptions& options,
                 std::uint64_t key, const std::function<void()>& watch) {
  return options.force_precision == ForcePrecision::float32
             ? chain_in<float>(exec, lattice, options, key, watch)
             : chain_in<double>(exec, lattice, options, key, watch);
}

}  // namespace quarkos::detail
