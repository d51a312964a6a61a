#include "gauge/force.hpp"

#include "core/targets.hpp"

namespace quarkos {
QUARKOS_FOR_EACH_TARGET(QUARKOS_INSTANTIATE_GAUGE_FORCE)
}  // namespace quarkos
