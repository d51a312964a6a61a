#include "solver/staggered.hpp"

#include "core/targets.hpp"

namespace quarkos {

#define INSTANTIATE(Space)                               \
  template class StaggeredSolver<double, double, Space>; \
  template class StaggeredSolver<double, float, Space>;  \
  template class StaggeredSolver<double, Half, Space>;   \
  template class StaggeredSolver<float, float, Space>;   \
  template class StaggeredSolver<float, Half, Space>;
QUARKOS_FOR_EACH_SPACE(INSTANTIATE)

}  // namespace quarkos
