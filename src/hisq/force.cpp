#include "hisq/force.hpp"

#include "core/targets.hpp"

namespace quarkos {
QUARKOS_FOR_EACH_TARGET(QUARKOS_INSTANTIATE_TWO_LEVEL_FORCE)
}  // namespace quarkos
