#pragma once

/// \file
/// The whole public interface. Names in `quarkos::detail` are no part of it.

#include <quarkos/core/su3.hpp>
#include <quarkos/dirac/staggered.hpp>
#include <quarkos/dirac/wilson.hpp>
#include <quarkos/field/copy.hpp>
#include <quarkos/field/fingerprint.hpp>
#include <quarkos/field/random.hpp>
#include <quarkos/field/reduce.hpp>
#include <quarkos/field/transfer.hpp>
#include <quarkos/gauge/action.hpp>
#include <quarkos/gauge/momentum.hpp>
#include <quarkos/gauge/observables.hpp>
#include <quarkos/gauge/polyakov.hpp>
#include <quarkos/gauge/staple.hpp>
#include <quarkos/gauge/unitary.hpp>
#include <quarkos/halo/covariant_shift.hpp>
#include <quarkos/halo/halo.hpp>
#include <quarkos/halo/shift.hpp>
#include <quarkos/halo/spin_projection.hpp>
#include <quarkos/hisq/hisq.hpp>
#include <quarkos/io/gauge_file.hpp>
#include <quarkos/io/npy.hpp>
#include <quarkos/io/output_group.hpp>
#include <quarkos/io/writable.hpp>
#include <quarkos/lattice/lattice.hpp>
#include <quarkos/md/gauge_term.hpp>
#include <quarkos/md/hisq_term.hpp>
#include <quarkos/md/hmc.hpp>
#include <quarkos/solver/staggered.hpp>
#include <quarkos/solver/wilson.hpp>
#include <quarkos/version.hpp>
