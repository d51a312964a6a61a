#pragma once

/// \file
/// Which values an accessor has, so that a user's kernel cannot mistake another site's for them.

#include <quarkos/field/options.hpp>

namespace quarkos::detail {

/// The local sites of a field, and the ghosts that are at hand.
struct Coverage {
  enum class Verdict { covered, no_ghost, other_parity, no_component };

  /// The field with its border.
  explicit Coverage(const FieldBase& field) : Coverage(field, field.border(), field.border()) {}

  /// An axis wraps if one rank spans it, and it has no ghosts on either side.
  Coverage(const FieldBase& field, const Coords& below, const Coords& above);

  KOKKOS_FORCEINLINE_FUNCTION Verdict verdict(const Coords& x, int component) const {
    if (component < 0 || components <= component) return Verdict::no_component;
    if (!covers(parity, local.parity(x))) return Verdict::other_parity;
    if (local.box.contains(x)) return Verdict::covered;
    int faces = 0;
    QUARKOS_UNROLL
    for (int axis = 0; axis < 4; ++axis) {
      if (wraps[axis] != 0 || (0 <= x[axis] && x[axis] < local.box.upper[axis])) continue;
      if (along_axis_only && component != axis) return Verdict::no_ghost;
      ++faces;
    }
    if (faces == 0) return Verdict::covered;
    return reached.contains(x) && faces <= most_faces && covers(ghost_parity, local.parity(x))
               ? Verdict::covered
               : Verdict::no_ghost;
  }

  /// A kernel cannot throw, so this ends the program.
  KOKKOS_FORCEINLINE_FUNCTION void require(const Coords& x, int component) const {
    if (const Verdict found = verdict(x, component); found != Verdict::covered) refuse(found);
  }

  Checkerboard local;
  Coords wraps = {};
  Box reached;
  Parity parity;
  int components;
  Parity ghost_parity = Parity::both;
  int most_faces = 4;  ///< that a ghost may lie beyond
  bool along_axis_only = false;

 private:
  QUARKOS_RARE_FUNCTION static void refuse(Verdict found) {
    Kokkos::abort(found == Verdict::no_ghost
                      ? "quarkos: an accessor was given a site beyond this rank's own, and has no "
                        "ghost there; use a field with a border that deep and fill_border, or a "
                        "Halo whose options and faces include that site\n"
                  : found == Verdict::other_parity
                      ? "quarkos: an accessor was given a site of the parity that its field does "
                        "not hold\n"
                      : "quarkos: an accessor was given a component that its field does not "
                        "have\n");
  }
};

}  // namespace quarkos::detail
