#include <quarkos/halo/spin_projection.hpp>

#include <cmath>

namespace quarkos::detail {

void check(const char* call, const Twist& twist, const FieldBase& field) {
  require(std::isfinite(twist.a) && std::isfinite(twist.b) && std::isfinite(twist.c), call,
          ": the twist has a = ", twist.a, ", b = ", twist.b, " and c = ", twist.c,
          ", which must be finite");
  require(twist.doublet || twist.c == 0, call,
          ": the twist's c mixes two flavours; set doublet, or leave c at 0");
  require(
      !twist.doublet || (field.components() % 2 == 0 && field.parity_5d() == Parity::both), call,
      ": a doublet needs both flavours at each site, as pairs of components, but the field stores ",
      field.components());
}

}  // namespace quarkos::detail
