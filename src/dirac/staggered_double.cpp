#include "dirac/staggered.hpp"

namespace quarkos {
QUARKOS_FOR_EACH_FORMAT(QUARKOS_INSTANTIATE_STAGGERED, double, 13, 9)
QUARKOS_FOR_EACH_FORMAT(QUARKOS_INSTANTIATE_NAIVE_STAGGERED, double, 12, 8)
}  // namespace quarkos
