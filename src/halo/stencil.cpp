#include <quarkos/halo/stencil.hpp>

namespace quarkos::detail {

bool overlaps(const Stencil& stencil, const Exchange& exchange, const Fold& fold) {
  if (stencil.overlap != Overlap::automatic) return stencil.overlap == Overlap::on;
  for (int axis = 0; axis < 4; ++axis) {
    if (exchange.pattern().has_ghosts[axis] != 0 && fold.parts[axis] > 1) return false;
  }
  return exchange.has_messages();
}

}  // namespace quarkos::detail
