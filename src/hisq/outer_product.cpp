#include "hisq/outer_product.hpp"

#include "core/targets.hpp"

namespace quarkos {
QUARKOS_FOR_EACH_TARGET(QUARKOS_INSTANTIATE_OUTER_PRODUCT)
}  // namespace quarkos
