#include "dirac/wilson.hpp"

namespace quarkos {
QUARKOS_FOR_EACH_FORMAT(QUARKOS_INSTANTIATE_WILSON, double, 12, 8)
}  // namespace quarkos
