#include <quarkos/hisq/hisq.hpp>

#include "job.hpp"

namespace quarkos::cli {
namespace {

template <class Real>
Report run_in(const Smear& smear, const CommonOptions& common) {
  Job job(common, smear.file, {smear.v, smear.w, smear.fat, smear.long_links}, {smear.file});
  job.require_room(link_array_bytes(job.lattice), bytes_needed<Real>(smear, job.lattice));
  const auto links = job.read_su3<Real>();

  Hisq<Real> hisq(job.exec, job.lattice, {.naik_epsilons = {smear.naik_epsilon}});
  const ProjectionReport projection = hisq.smear(links);
  const double seconds = seconds_of(job.exec, [&] { hisq.smear(links); });

  const WriteOptions options = job.outputs.array_options();
  if (smear.v) write_npy(job.exec, hisq.v(), *smear.v, options);
  if (smear.w) write_npy(job.exec, hisq.w(), *smear.w, options);
  if (smear.fat) write_npy(job.exec, hisq.fat_links(), *smear.fat, options);
  if (smear.long_links) write_npy(job.exec, hisq.long_links(), *smear.long_links, options);
  return job.finish({{"naik_epsilon", smear.naik_epsilon},
                     {"svd_links", projection.svd_links},
                     {"seconds_links", seconds}});
}

}  // namespace

Report run(const Smear& smear, const CommonOptions& common) {
  return common.single() ? run_in<float>(smear, common) : run_in<double>(smear, common);
}

}  // namespace quarkos::cli
