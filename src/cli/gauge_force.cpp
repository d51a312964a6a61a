#include <algorithm>
#include <cmath>

#include <quarkos/gauge/action.hpp>
#include <quarkos/kernel/reduce.hpp>

#include "job.hpp"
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
MomentumField<Real> compute(Job& job, const GaugeCouplings& couplings, int exponent,
                            Report& report) {
  const Exec& exec = job.exec;
  const auto links = job.read_su3<Real>();
  // The first force allocates scratch and loads kernels, so the second one is timed.
  GaugeAction<Real> action(exec, job.lattice);
  MomentumField<Real> force(exec, job.lattice);
  action.add_force(force, links, couplings);
  Kokkos::deep_copy(exec, force.view(), 0);
  const double seconds = seconds_of(exec, [&] { action.add_force(force, links, couplings); });
  report.emplace_back("action",
                      scaled_back(action.value(links, couplings), exponent, "the action"));
  report.emplace_back("force_norm",
                      scaled_back(std::sqrt(norm2(exec, force)), exponent, "the force's norm"));
  report.emplace_back("seconds_force", seconds);
  return force;
}

template <class Real>
Report run_in(const GaugeForce& force, const CommonOptions& common) {
  Job job(common, force.file, {force.out}, {force.file});
  job.require_room(link_array_bytes(job.lattice), bytes_needed<Real>(force, job.lattice));
  const auto [couplings, exponent] = couplings_of(force);
  Report report;
  const auto momentum = compute<Real>(job, couplings, exponent, report);
  if (force.out) {
    const auto array = converted<double>(job.exec, momentum);
    scale_back(job.exec, array, {exponent}, "the force");
    write_npy(job.exec, array, *force.out, job.outputs.array_options());
  }
  return job.finish(report);
}

}  // namespace

Report run(const GaugeForce& force, const CommonOptions& common) {
  return common.single() ? run_in<float>(force, common) : run_in<double>(force, common);
}

}  // namespace quarkos::cli
