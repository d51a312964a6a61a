#include "hisq/inner_paths.hpp"

#include "core/targets.hpp"

namespace quarkos {
QUARKOS_FOR_EACH_TARGET(QUARKOS_INSTANTIATE_INNER_PATHS)
}  // namespace quarkos
