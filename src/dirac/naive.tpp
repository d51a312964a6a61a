#include "dirac/staggered.hpp"

namespace quarkos {

using Naive = StaggeredOperator<unit::Space, PrecisionOf<unit::Format>, unit::Format>;
template void Naive::run(const unit::Vector&, double, const unit::Vector&, double,
                         const unit::Vector&, Parity);
#if QUARKOS_UNIT_IN_HALF
template void Naive::run(const Naive::Vector&, double, const Naive::Vector&, double,
                         const Naive::Vector&, Parity);
#endif

}  // namespace quarkos
