#include "io/field_payload.hpp"

namespace quarkos::detail {

Extents widened(const Coords& extents) { return {extents[0], extents[1], extents[2], extents[3]}; }

Coords extents_of(const Payload& payload) {
  Coords extents{};
  std::copy(payload.extents.begin(), payload.extents.end(), extents.values);
  return extents;
}

void require_extents(const Lattice& lattice, const Payload& payload) {
  // One spinor has the shape of several vectors on a lattice of 4 sites in x.
  const bool like_spinor =
      payload.content == Content::vector && payload.has_leading_axis && payload.extents[0] == 4;
  require(extents_of(payload) == lattice.extents(), "the file's shape has extents ",
          extents_of(payload), ", but the lattice has ", lattice.extents(),
          "; give a file for this lattice",
          like_spinor ? ", which holds vectors and not spinors" : "");
}

}  // namespace quarkos::detail
