#pragma once

/// \file
/// Wilson-type operators from their definitions, with 4 × 4 gamma matrices.

#include "support/plain.hpp"

namespace quarkos::plain {

/// γ_μ ψ for μ from 0 to 3, and γ5 ψ = γ_x γ_y γ_z γ_t ψ.
Spinor gamma(int mu, const Spinor& psi);
Spinor gamma5(const Spinor& psi);

/// H ψ, or H† ψ.
Spinors wilson_hop(const Links& links, const Spinors& in, bool dagger = false);

/// a (1 + i b γ5) ψ, or for a doublet a (1 + i b γ5 τ3 + c τ1) ψ.
Spinors twisted(const Spinors& in, double a, double b, double c = 0, bool doublet = false);

/// (1 − γ5) ψ_(s+1) + (1 + γ5) ψ_(s−1), or its adjoint, with −mass between the walls.
Spinors fifth_hop(const Spinors& in, double mass, bool dagger = false);

Spinors gauge_transformed(Spinors spinors, const Array<Matrix>& omega);

}  // namespace quarkos::plain
