#include <quarkos/dirac/wilson_action.hpp>

#include <cmath>

namespace quarkos::detail {

WilsonCoefficients::WilsonCoefficients(const Lattice& lattice, const WilsonAction& action)
    : kappa(std::visit([](const auto& any) { return any.kappa; }, action)) {
  if (const auto* twisted = std::get_if<TwistedMass>(&action)) twist.b = 2 * kappa * twisted->mu;
  if (const auto* doublet = std::get_if<TwistedDoublet>(&action)) {
    twist = {1, 2 * kappa * doublet->mu, -2 * kappa * doublet->epsilon, true};
  }
  if (const auto* wall = std::get_if<DomainWall>(&action)) wall_mass = wall->mass;
  collectively(lattice, [&] {
    require(std::isfinite(kappa + twist.b + twist.c + wall_mass.value_or(0)),
            "WilsonDirac: the action's parameters must be finite");
  });
  communicator_of(lattice).require_same(
      "WilsonDirac: the actions",
      {static_cast<double>(action.index()), kappa, twist.b, twist.c, wall_mass.value_or(0)});
}

void WilsonCoefficients::require_fits(const char* call, const FieldBase& field) const {
  check(call, twist, field);
  require(wall_mass || field.parity_5d() == Parity::both, call,
          ": only a domain wall has a five-dimensional checkerboard; leave parity_5d unset");
}

double WilsonCoefficients::wall_determinant(int slices) const {
  return 1 + wall_mass.value_or(0) * std::pow(2 * kappa, slices);
}

void WilsonCoefficients::require_invertible(const char* call, const FieldBase& field) const {
  const double divisor =
      field.parity_5d() == Parity::both ? wall_determinant(field.components()) : 1;
  require(std::isfinite(twist.inverse().a) && std::isfinite(divisor) && divisor != 0, call,
          ": the term that stays on a site has no inverse for these parameters; change the masses");
}

}  // namespace quarkos::detail
