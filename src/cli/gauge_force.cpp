#include <cmath>

#include <quarkos/field/reduce.hpp>
#include <quarkos/gauge/action.hpp>
#include <quarkos/io/npy.hpp>

#include "commands.hpp"

namespace quarkos::cli {
namespace {

template <class Real>
Report run_in(const GaugeForce& force, const CommonOptions& common) {
  const Exec exec;
  const Lattice lattice = make_lattice(inspect_gauge(MPI_COMM_WORLD, force.file).extents, common);
  check_outputs({force.out}, {force.file});
  const auto links = read_su3_links<Real>(exec, lattice, force.file);
  const GaugeCouplings couplings{force.beta, force.weights[0], force.weights[1], force.weights[2]};

  // The first force allocates scratch and loads kernels, so the second one is timed.
  GaugeAction<Real> action(exec, lattice);
  const MomentumField<Real> momentum(exec, lattice);
  action.add_force(momentum, links, couplings);
  Kokkos::deep_copy(exec, momentum.view(), 0);
  const double seconds = seconds_of(exec, [&] { action.add_force(momentum, links, couplings); });

  const double value = action.value(links, couplings);
  const double norm = std::sqrt(norm2(exec, momentum));
  if (!std::isfinite(value) || !std::isfinite(norm))
    throw Error("the action or the force overflows; scale --beta or --weights down");
  if (force.out) write_npy(exec, momentum, *force.out, array_options);

  Report report = describe_run(lattice, common);
  report.emplace_back("action", value);
  report.emplace_back("force_norm", norm);
  report.emplace_back("seconds_force", seconds);
  return report;
}

}  // namespace

Report run(const GaugeForce& force, const CommonOptions& common) {
  return common.single() ? run_in<float>(force, common) : run_in<double>(force, common);
}

}  // namespace quarkos::cli
