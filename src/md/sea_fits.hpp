#pragma once

/// \file
/// What HisqTerm works out from its options, in any precision.

#include <quarkos/md/hisq_term.hpp>

namespace quarkos::detail {

/// Checked, with every default filled in and the `mass` among the determinants. Collective.
HisqTermOptions completed(const Lattice& lattice, HisqTermOptions options, bool force_in_double);

/// For the share f of a determinant that one field carries.
struct SeaFits {
  double naik_epsilon;
  Rational heat_bath;  ///< f^(1/2)
  Rational action;     ///< 1/f
  Rational force;      ///< 1/f, coarsely
};

/// `options` are completed.
SeaFits fits_of(const Determinant& determinant, const HisqTermOptions& options);

void require_within_fits(double largest_eigenvalue, const HisqTermOptions& options);

}  // namespace quarkos::detail
