#pragma once

/// \file
/// The Dirac operators of MILC's fat and long links, in each precision that a solver asks for.

#include <quarkos/dirac/staggered.hpp>

#include "arrays.hpp"

namespace quarkos::milc {

/// Starts a call to a solver or to the operator. `*iterations` is −1 if the links may have changed.
void announce_links(int precision, const void* fat, const void* lng, const int* iterations);

/// The operator of the links last announced, which stays where it is. It copies them if it has not
/// since they changed. `Format` is double, float or Half.
template <class Format>
StaggeredDslash<Format>& dslash();

Parity parity_from(const QudaInvertArgs_t& args);

}  // namespace quarkos::milc
