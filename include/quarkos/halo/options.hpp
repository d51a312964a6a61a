#pragma once

#include <string>

#include <quarkos/lattice/coords.hpp>
#include <quarkos/lattice/transport.hpp>

namespace quarkos {

/// A set of the local box's eight faces. `Faces{}` is empty.
class Faces {
 public:
  Faces() = default;

  KOKKOS_FUNCTION static constexpr Faces all() { return Faces(0xFFU); }
  KOKKOS_FUNCTION static constexpr Faces along(Axis axis) {
    return Faces(3U << 2 * static_cast<int>(axis));
  }
  KOKKOS_FUNCTION static constexpr Faces beyond(Axis axis, Side side) {
    return Faces(1U << (2 * static_cast<int>(axis) + static_cast<int>(side)));
  }

  KOKKOS_FUNCTION constexpr Faces operator|(Faces other) const {
    return Faces(m_bits | other.m_bits);
  }
  KOKKOS_FUNCTION constexpr bool contains(Faces other) const {
    return (other.m_bits & ~m_bits) == 0;
  }

 private:
  KOKKOS_FUNCTION constexpr explicit Faces(unsigned bits) : m_bits(bits) {}

  unsigned m_bits = 0;
};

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
  /// By axis and side. Those left automatic follow the lattice's option.
  Transport transports[4][2] = {};

  friend bool operator==(const HaloOptions&, const HaloOptions&) = default;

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

  /// These options, with a transport for the ghosts beyond some faces.
  [[nodiscard]] HaloOptions through(Transport transport, Faces faces = Faces::all()) const {
    HaloOptions options = *this;
    for (int face = 0; face < 8; ++face) {
      if (faces.contains(Faces::beyond(static_cast<Axis>(face / 2), static_cast<Side>(face % 2)))) {
        options.transports[face / 2][face % 2] = transport;
      }
    }
    return options;
  }
};

/// The transport that a halo uses for a face, and why.
struct Route {
  Transport transport = Transport::automatic;
  std::string reason;
};

/// Whether a stencil works on its interior sites while its ghosts travel. That hides the messages,
/// at the price of a second kernel. The result has the same bits either way. `automatic` leaves it
/// to the tuner.
enum class Overlap { automatic, on, off };

/// For operators and shifts.
struct StencilOptions {
  Overlap overlap = Overlap::automatic;
};

}  // namespace quarkos
