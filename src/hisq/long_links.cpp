#include "hisq/long_links.hpp"

#include "core/targets.hpp"

namespace quarkos {
QUARKOS_FOR_EACH_TARGET(QUARKOS_INSTANTIATE_LONG_LINKS)
}  // namespace quarkos
