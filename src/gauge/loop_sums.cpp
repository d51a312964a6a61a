#include "gauge/loop_sums.hpp"

#include "core/targets.hpp"

namespace quarkos {
QUARKOS_FOR_EACH_TARGET(QUARKOS_INSTANTIATE_LOOP_SUMS)
}  // namespace quarkos
