#pragma once

/// \file
/// The low modes that the session keeps. The calls are for the links last announced.

#include <optional>

#include <quarkos/solver/modes.hpp>

#include "session.hpp"

namespace quarkos::milc {

using SingleModes = Modes<VectorField<float>>;

/// Those that are kept, if they are of these links and at least so many.
std::optional<SingleModes> modes_at_hand(Parity parity, int count = 1);

/// The same, but it finds them if there are none and they would help a quark of that mass.
std::optional<SingleModes> modes_for(Parity parity, const QudaEigensolverArgs_t& args, double mass);

}  // namespace quarkos::milc
