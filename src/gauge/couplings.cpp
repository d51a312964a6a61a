// What the gauge action and its force need to know of the couplings and the links' conventions.

#include <cmath>

#include <quarkos/gauge/action.hpp>

namespace quarkos::detail {

void check(const char* call, const GaugeCouplings& couplings) {
  const auto [beta, plaquette, rectangle, parallelogram] = couplings;
  require(std::isfinite(beta) && std::isfinite(plaquette) && std::isfinite(rectangle) &&
              std::isfinite(parallelogram),
          call, ": beta is ", beta, " and the weights are ", plaquette, ", ", rectangle, " and ",
          parallelogram, ", but all must be finite");
}

ShapeWeights<double> loop_signs(const char* call, const FieldBase& links) {
  const LinkConventions& conventions = links.conventions();
  require(conventions.scale == 1 && conventions.anisotropy == 1 && conventions.hops == 1, call,
          ": the field's conventions declare a scale, an anisotropy or long links, but the action "
          "needs unitary links; take them off with apply_conventions");
  // The phases give −1 for each plaquette that a loop encloses: 1, 2 and 3 for the three shapes.
  // Every loop crosses the time boundary as often up as down.
  const double sign = conventions.staggered_phases ? -1 : 1;
  return {sign, 1, sign};
}

ShapeWeights<double> loop_weights(const char* call, const FieldBase& links,
                                  const GaugeCouplings& couplings, double step) {
  check(call, couplings);
  require(std::isfinite(step), call, ": the step is ", step, " but must be finite");
  const ShapeWeights<double> signs = loop_signs(call, links);
  const double factor = -step * couplings.beta / 3;
  return {factor * couplings.plaquette * signs.plaquette,
          factor * couplings.rectangle * signs.rectangle,
          factor * couplings.parallelogram * signs.parallelogram};
}

}  // namespace quarkos::detail
