#include "gauge/link_update.hpp"

#include "core/targets.hpp"

namespace quarkos {
QUARKOS_FOR_EACH_TARGET(QUARKOS_INSTANTIATE_LINK_UPDATE)
}  // namespace quarkos
