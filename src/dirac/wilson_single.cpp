#include "dirac/wilson.hpp"

namespace quarkos {
QUARKOS_FOR_EACH_FORMAT(QUARKOS_INSTANTIATE_WILSON, float, 12, 8)
}  // namespace quarkos
