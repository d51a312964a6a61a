#include <algorithm>
#include <cmath>

#include <quarkos/gauge/action.hpp>
#include <quarkos/io/npy.hpp>
#include <quarkos/kernel/reduce.hpp>

#include "commands.hpp"
#include "gauge_input.hpp"
#include "memory_check.hpp"
#include "memory_needs.hpp"
#include "outputs.hpp"
#include "scaling.hpp"

namespace quarkos::cli {
namespace {

/// Near 1, with the exponent that undoes that.
std::pair<GaugeCouplings, int> couplings_of(const GaugeForce& force) {
  const std::vector<double>& weights = force.weights;
  const int of_beta = exponent_of(force.beta);
  const int of_weights = exponent_of(std::ranges::max(weights, {}, exponent_of));
  return {{std::ldexp(force.beta, -of_beta), std::ldexp(weights[0], -of_weights),
           std::ldexp(weights[1], -of_weights), std::ldexp(weights[2], -of_weights)},
          of_beta + of_weights};
}

template <class Real>
struct Result {
  MomentumField<Real> force;
  double action;
  double seconds;
};

template <class Real>
Result<Real> compute(const Exec& exec, const LinkField<Real>& links,
                     const GaugeCouplings& couplings) {
  // The first force allocates scratch and loads kernels, so the second one is timed.
  GaugeAction<Real> action(exec, links.lattice());
  const MomentumField<Real> momentum(exec, links.lattice());
  action.add_force(momentum, links, couplings);
  Kokkos::deep_copy(exec, momentum.view(), 0);
  const double seconds = seconds_of(exec, [&] { action.add_force(momentum, links, couplings); });
  return {momentum, action.value(links, couplings), seconds};
}

template <class Real>
Report run_in(const GaugeForce& force, const CommonOptions& common) {
  const Exec exec;
  Outputs outputs({force.out}, {force.file}, common);
  GaugeInput input(force.file, common);
  const Lattice& lattice = input.lattice();
  outputs.require_space(link_array_bytes(lattice));
  require_memory(bytes_needed(force, common, lattice));

  const auto [couplings, exponent] = couplings_of(force);
  const Result<Real> result = compute(exec, input.read_su3<Real>(exec), couplings);
  Report report = describe_run(lattice, common);
  report.emplace_back("action", scaled_back(result.action, exponent, "the action"));
  report.emplace_back("force_norm", scaled_back(std::sqrt(norm2(exec, result.force)), exponent,
                                                "the force's norm"));
  report.emplace_back("seconds_force", result.seconds);
  input.describe(report);

  if (force.out) {
    const auto array = converted<double>(exec, result.force);
    scale_back(exec, array, {exponent}, "the force");
    write_npy(exec, array, *force.out, outputs.array_options());
  }
  outputs.commit();
  return report;
}

}  // namespace

Report run(const GaugeForce& force, const CommonOptions& common) {
  return common.single() ? run_in<float>(force, common) : run_in<double>(force, common);
}

}  // namespace quarkos::cli
