#include "solver/wilson.hpp"

#include "core/targets.hpp"

namespace quarkos {

#define INSTANTIATE(Space)                            \
  template class WilsonSolver<double, double, Space>; \
  template class WilsonSolver<double, float, Space>;  \
  template class WilsonSolver<double, Half, Space>;   \
  template class WilsonSolver<float, float, Space>;   \
  template class WilsonSolver<float, Half, Space>;
QUARKOS_FOR_EACH_SPACE(INSTANTIATE)

}  // namespace quarkos
