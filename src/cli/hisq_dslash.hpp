#pragma once

#include <quarkos/dirac/staggered.hpp>
#include <quarkos/hisq/hisq.hpp>

#include "gauge_input.hpp"

namespace quarkos::cli {

/// The links are smeared in double, whatever the operator's precision.
template <class Precision>
StaggeredDslash<Precision> hisq_dslash(const Exec& exec, GaugeInput& input, double naik_epsilon) {
  Hisq<double> hisq(exec, input.lattice(), {.naik_epsilons = {naik_epsilon}});
  hisq.smear(input.read_su3<double>(exec));
  return {exec, hisq.fat_links(), hisq.long_links()};
}

}  // namespace quarkos::cli
