#include "hisq/hisq.hpp"

#include "core/targets.hpp"

namespace quarkos {
QUARKOS_FOR_EACH_TARGET(QUARKOS_INSTANTIATE_HISQ)
}  // namespace quarkos
