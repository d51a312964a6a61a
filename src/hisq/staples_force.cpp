#include "hisq/staples_force.hpp"

#include "core/targets.hpp"

namespace quarkos {
QUARKOS_FOR_EACH_TARGET(QUARKOS_INSTANTIATE_STAPLES_FORCE)
}  // namespace quarkos
