#pragma once

/// \file
/// What MILC's calls leave unsaid, learnt from MILC's own functions. The linker exports those for
/// this library. A program that has none is taken at the word of quda_milc_interface.h.

#include <quarkos/lattice/lattice.hpp>

namespace quarkos::milc {

/// The number of this rank's box, counted over the rank grid with x fastest. `rank` is its own.
int own_box(const Coords& extents, const Coords& grid, int rank);

/// Throws unless the program keeps this rank's sites in the order of the header.
void require_usual_order(const Lattice& lattice);

/// Whether the gauge action is linear in the traces of `shapes` of plaquettes, rectangles and
/// parallelograms, in that order.
bool has_usual_loops(int shapes);

/// Whether MILC has eigenvectors of its own, and so reads and writes their files itself.
bool holds_eigenvectors();

}  // namespace quarkos::milc
