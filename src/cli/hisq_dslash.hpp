#pragma once

#include <quarkos/dirac/staggered.hpp>
#include <quarkos/hisq/hisq.hpp>

#include "job.hpp"

namespace quarkos::cli {

/// The links are smeared in double, whatever the operator's precision.
inline Hisq<double> smeared_links(Job& job, double naik_epsilon) {
  Hisq<double> hisq(job.exec, job.lattice, {.naik_epsilons = {naik_epsilon}});
  hisq.smear(job.read_su3<double>());
  return hisq;
}

template <class Format>
StaggeredDslash<Format> hisq_dslash(Job& job, double naik_epsilon) {
  const Hisq<double> hisq = smeared_links(job, naik_epsilon);
  return {job.exec, hisq.fat_links(), hisq.long_links()};
}

}  // namespace quarkos::cli
