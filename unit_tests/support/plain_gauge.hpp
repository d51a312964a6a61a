#pragma once

/// \file
/// The gauge action from its definition: every loop is walked link by link.

#include <array>

#include "support/plain.hpp"

namespace quarkos::plain {

/// One number for each of plaquettes, rectangles and parallelograms.
using ByShape = std::array<double, 3>;

/// Σ Re tr over the 6, 12 and 16 loops of each site.
ByShape loop_sums(const Links& links);

/// −(β/3) Σ c Re tr(loop)
double gauge_action(const Links& links, double beta, const ByShape& weights);

/// −(β/3) Σ c TA(loop), over the loops that start with each link.
Links gauge_force(const Links& links, double beta, const ByShape& weights);

/// The mean of tr / 3 of the lines around `axis`.
Number polyakov_loop(const Links& links, int axis);

/// exp(step H) U
Links moved_links(Links links, const Links& momentum, double step);

/// Traceless anti-Hermitian matrices with entries below 1.
Links random_momenta(const Site& extents, unsigned seed);

/// Σ Re tr(A P)
double trace_of_product(const Links& a, const Links& p);

}  // namespace quarkos::plain
