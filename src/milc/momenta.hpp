#pragma once

#include "arrays.hpp"

namespace quarkos::milc {

/// Whether the momenta live in the library, as they do from qudaMomLoad to qudaMomSave. Throws if
/// they do so in another precision.
bool momenta_are_resident(int precision);

/// The field that holds them then, and that stands in for the caller's array at other times.
template <class Real>
const MomentumField<Real>& momentum_field() {
  return session().kept<MomentumField<Real>>();
}

/// That field with the present momenta in it.
template <class Real>
const MomentumField<Real>& current_momenta(int precision, const QudaMILCSiteArg_t* sites) {
  const auto& momenta = momentum_field<Real>();
  if (!momenta_are_resident(precision)) load(momenta, momenta_in(precision, sites));
  return momenta;
}

}  // namespace quarkos::milc
