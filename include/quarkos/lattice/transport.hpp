#pragma once

#include <array>
#include <cstddef>

namespace quarkos {

/// How the sites of a face reach the rank that needs them as ghosts.
enum class Transport {
  automatic,
  direct,  ///< MPI takes the buffer that the kernel packed. From a GPU it must be GPU-aware.
  staged,  ///< That buffer is copied to pinned host memory for MPI.
  pinned,  ///< The kernel packs into pinned host memory.
  peer,    ///< The kernel packs into the buffer of a neighbour on the same node.
};

inline constexpr std::array transports{Transport::automatic, Transport::direct, Transport::staged,
                                       Transport::pinned, Transport::peer};

/// The enumerator's name.
constexpr const char* to_string(Transport transport) {
  constexpr std::array names{"automatic", "direct", "staged", "pinned", "peer"};
  return names.at(static_cast<std::size_t>(transport));
}

}  // namespace quarkos
