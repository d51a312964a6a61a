#include "dirac/staggered.hpp"

namespace quarkos {

using Improved = StaggeredOperator<unit::Space, PrecisionOf<unit::Format>,
                                   PrecisionOf<unit::Format>, unit::Format>;
template void Improved::run(const unit::Vector&, double, const unit::Vector&, double,
                            const unit::Vector&, Parity);
#if QUARKOS_UNIT_IN_HALF
template void Improved::run(const Improved::Vector&, double, const Improved::Vector&, double,
                            const Improved::Vector&, Parity);
#endif

}  // namespace quarkos
