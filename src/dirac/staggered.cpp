#include "dirac/staggered.hpp"

#include "core/targets.hpp"

namespace quarkos {
QUARKOS_FOR_EACH_TARGET(QUARKOS_INSTANTIATE_STAGGERED)
}  // namespace quarkos
