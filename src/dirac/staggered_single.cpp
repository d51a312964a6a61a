#include "dirac/staggered.hpp"

namespace quarkos {
QUARKOS_FOR_EACH_FORMAT(QUARKOS_INSTANTIATE_STAGGERED, float, 13, 9)
QUARKOS_FOR_EACH_FORMAT(QUARKOS_INSTANTIATE_NAIVE_STAGGERED, float, 12, 8)
}  // namespace quarkos
