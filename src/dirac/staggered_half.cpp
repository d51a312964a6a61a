#include "dirac/staggered.hpp"

namespace quarkos {
QUARKOS_FOR_EACH_FORMAT(QUARKOS_INSTANTIATE_STAGGERED, Half, 13, 9)
QUARKOS_FOR_EACH_FORMAT(QUARKOS_INSTANTIATE_NAIVE_STAGGERED, Half, 12, 8)
}  // namespace quarkos
