#pragma once

/// \file
/// The Dirac operators of MILC's fat and long links, in each precision that a solver asks for.

#include <quarkos/dirac/staggered.hpp>

#include "arrays.hpp"

namespace quarkos::milc {

/// Starts a call to a solver or to the operator. It reads the links to learn if they have changed,
/// as MILC rephases them in place and does not say so.
void announce_links(int precision, const void* fat, const void* lng);

/// The operator of the links last announced, which stays where it is. It copies them if it has not
/// since they changed. `Format` is double, float or Half.
template <class Format>
StaggeredDslash<Format>& dslash();

Parity parity_from(const QudaInvertArgs_t& args);

}  // namespace quarkos::milc
