#include <quarkos/hisq/hisq.hpp>
#include <quarkos/io/npy.hpp>

#include "commands.hpp"

namespace quarkos::cli {
namespace {

template <class Real>
Report run_in(const Smear& smear, const CommonOptions& common) {
  const Exec exec;
  const Lattice lattice = make_lattice(inspect_gauge(MPI_COMM_WORLD, smear.file).extents, common);
  check_outputs({smear.v, smear.w, smear.fat, smear.long_links}, {smear.file});
  const auto links = read_su3_links<Real>(exec, lattice, smear.file);

  Hisq<Real> hisq(exec, lattice, {.naik_epsilons = {smear.naik_epsilon}});
  const ProjectionReport projection = hisq.smear(links);
  const double seconds = seconds_of(exec, [&] { hisq.smear(links); });

  if (smear.v) write_npy(exec, hisq.v(), *smear.v, array_options);
  if (smear.w) write_npy(exec, hisq.w(), *smear.w, array_options);
  if (smear.fat) write_npy(exec, hisq.fat_links(), *smear.fat, array_options);
  if (smear.long_links) write_npy(exec, hisq.long_links(), *smear.long_links, array_options);

  Report report = describe_run(lattice, common);
  report.emplace_back("naik_epsilon", smear.naik_epsilon);
  report.emplace_back("svd_links", projection.svd_links);
  report.emplace_back("seconds_links", seconds);
  return report;
}

}  // namespace

Report run(const Smear& smear, const CommonOptions& common) {
  return common.single() ? run_in<float>(smear, common) : run_in<double>(smear, common);
}

}  // namespace quarkos::cli
