#pragma once

#include "hisq/path_sums.hpp"

namespace quarkos::detail {

template <class Links>
void sum_inner_paths(const typename Links::execution_space& exec, const Links& links,
                     const Paths<Links>& paths, Sweep sweep, Source last) {
  const int sources = last + 1;
  constexpr double matrix = record_bytes<Links>;
  sweep.tasks = 3 * sources;
  const Work inner{sweep.tasks * 4 * product_flops, (3 + 4 * sources) * matrix};
  for_each(exec, links, {"quarkos::hisq::inner_staples", inner}, sweep, InnerStaples<Links>{paths});
  sweep.backwards = true;
  const Work middle{sweep.tasks * (8 * product_flops + 4 * scaled_sum_flops),
                    (4 + 6 * sources) * matrix};
  for_each(exec, links, {"quarkos::hisq::middle_staples", middle}, sweep,
           MiddleStaples<Links>{paths, last});
}

}  // namespace quarkos::detail

#define QUARKOS_INSTANTIATE_INNER_PATHS(Real, Space)               \
  template void detail::sum_inner_paths(                           \
      const ExecutionSpace<Space>&, const LinkField<Real, Space>&, \
      const detail::Paths<LinkField<Real, Space>>&, detail::Sweep, detail::Source);
