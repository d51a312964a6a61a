#include "hisq/fat_links.hpp"

#include "core/targets.hpp"

namespace quarkos {
QUARKOS_FOR_EACH_TARGET(QUARKOS_INSTANTIATE_FAT_LINKS)
}  // namespace quarkos
