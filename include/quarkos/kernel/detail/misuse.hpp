#pragma once

/// \file
/// A kernel cannot throw, so its mistakes end the program.

#include <quarkos/base/kokkos.hpp>

namespace quarkos::detail {

enum class Misuse { beyond_reach, other_parity, no_component, no_entry, no_axis };

QUARKOS_RARE_FUNCTION inline void refuse(Misuse misuse) {
  Kokkos::abort(
      misuse == Misuse::beyond_reach
          ? "quarkos: a kernel went to a site beyond the reach that its loop declares for "
            "that field; see to its depth and corners, and write only the own site\n"
      : misuse == Misuse::other_parity
          ? "quarkos: a kernel read a site of the parity that its field or its reach "
            "leaves out\n"
      : misuse == Misuse::no_component
          ? "quarkos: a kernel asked for a component that its field does not have\n"
      : misuse == Misuse::no_entry
          ? "quarkos: a kernel asked for an entry beyond the end of a list\n"
          : "quarkos: a kernel named an axis that is not from 0 to 3\n");
}

KOKKOS_FORCEINLINE_FUNCTION void require_index(int index, int count,
                                               Misuse misuse = Misuse::no_component) {
  if (static_cast<unsigned>(index) >= static_cast<unsigned>(count)) refuse(misuse);
}

}  // namespace quarkos::detail
