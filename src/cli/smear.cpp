#include <quarkos/hisq/hisq.hpp>
#include <quarkos/io/npy.hpp>

#include "commands.hpp"
#include "gauge_input.hpp"
#include "memory_check.hpp"
#include "memory_needs.hpp"
#include "outputs.hpp"

namespace quarkos::cli {
namespace {

template <class Real>
Report run_in(const Smear& smear, const CommonOptions& common) {
  const Exec exec;
  Outputs outputs({smear.v, smear.w, smear.fat, smear.long_links}, {smear.file}, common);
  GaugeInput input(smear.file, common);
  const Lattice& lattice = input.lattice();
  outputs.require_space(link_array_bytes(lattice));
  require_memory(bytes_needed(smear, common, lattice));
  const auto links = input.read_su3<Real>(exec);

  Hisq<Real> hisq(exec, lattice, {.naik_epsilons = {smear.naik_epsilon}});
  const ProjectionReport projection = hisq.smear(links);
  const double seconds = seconds_of(exec, [&] { hisq.smear(links); });

  const WriteOptions options = outputs.array_options();
  if (smear.v) write_npy(exec, hisq.v(), *smear.v, options);
  if (smear.w) write_npy(exec, hisq.w(), *smear.w, options);
  if (smear.fat) write_npy(exec, hisq.fat_links(), *smear.fat, options);
  if (smear.long_links) write_npy(exec, hisq.long_links(), *smear.long_links, options);
  outputs.commit();

  Report report = describe_run(lattice, common);
  report.emplace_back("naik_epsilon", smear.naik_epsilon);
  report.emplace_back("svd_links", projection.svd_links);
  report.emplace_back("seconds_links", seconds);
  input.describe(report);
  return report;
}

}  // namespace

Report run(const Smear& smear, const CommonOptions& common) {
  return common.single() ? run_in<float>(smear, common) : run_in<double>(smear, common);
}

}  // namespace quarkos::cli
