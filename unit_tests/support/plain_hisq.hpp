#pragma once

/// \file
/// HISQ from its definition: every path is walked link by link.

#include <vector>

#include <quarkos/hisq/weights.hpp>

#include "support/plain.hpp"

namespace quarkos::plain {

Links fat_links(const Links& links, const PathWeights& weights);
Links long_links(const Links& links, const PathWeights& weights);

/// σ ∂ Σ σ Re tr(O Fat), and the same for Long, by the product rule along each path.
Links staples_force(const Links& links, const Links& outer, const PathWeights& weights);
Links long_link_force(const Links& links, const Links& outer, const PathWeights& weights);

/// V (V†V + shift)^(−1/2), by the Denman-Beavers iteration.
Matrix projected(const Matrix& v, double shift = 0);

struct HisqLinks {
  Links v, w, fat, naik;
};

/// `links` has no phases.
HisqLinks hisq_links(const Links& links, double naik_epsilon, bool antiperiodic = true);

Vectors dslash(const Links& fat, const Links& naik, const Vectors& in);

/// The product of `hops` unit links with phases and an antiperiodic time, times `factor`.
Links free_links(const Site& extents, double factor, int hops);

/// Ω(x) A_μ(x) Ω(x + hops μ)†
Links gauge_transformed(const Links& links, const Array<Matrix>& omega, int hops = 1);
Vectors gauge_transformed(const Vectors& vectors, const Array<Matrix>& omega);

/// f′(0), from values at ±step and ±2 step.
template <class Function>
double derivative(const Function& f, double step) {
  return (8 * (f(step) - f(-step)) - (f(2 * step) - f(-2 * step))) / (12 * step);
}

}  // namespace quarkos::plain
