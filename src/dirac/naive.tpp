#include "dirac/staggered.hpp"

namespace quarkos {
template class StaggeredOperator<unit::Space, PrecisionOf<unit::Format>, unit::Format>;
}
