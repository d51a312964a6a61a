#pragma once

#include <quarkos/lattice/coords.hpp>

namespace quarkos {

/// Which ghosts beyond more than one face an exchange brings.
enum class Corners {
  none,
  diagonal,  ///< those beyond two faces, which staples and fattening read
  all,
};

struct HaloOptions {
  /// Layers of ghosts below and above the local sites, on each axis. They may be deeper than the
  /// local extent.
  Coords below = {};
  Coords above = {};
  Corners corners = Corners::none;
  /// The parity of the ghosts.
  Parity parity = Parity::both;
  /// For links and momenta: across each axis, only the direction along that axis.
  bool along_axis_only = false;

  /// Both sides of each axis, such as `around(lattice.border(3))`.
  static HaloOptions around(const Coords& depth, Corners corners = Corners::none) {
    return {.below = depth, .above = depth, .corners = corners};
  }

  /// The ghosts beyond one face.
  static HaloOptions beyond(Axis axis, Side side, int depth = 1) {
    HaloOptions options;
    (side == Side::lower ? options.below : options.above)[static_cast<int>(axis)] = depth;
    return options;
  }
};

}  // namespace quarkos
