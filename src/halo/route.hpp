#pragma once

#include <optional>
#include <string>

#include <quarkos/halo/options.hpp>

namespace quarkos::detail {

enum class Neighbor { this_rank, this_node, other_node };

/// What a choice of transport depends on.
struct Machine {
  bool gpu = false;
  /// Empty if MPI cannot say.
  std::optional<bool> mpi_is_gpu_aware = {};
  /// Whether Kokkos allocates from a stream-ordered pool, which GPU-aware MPIs may not take.
  bool pooled_memory = false;
  /// Why ranks on a node could not map each other's buffers, if they tried.
  std::optional<std::string> sharing_failure = {};
};

/// Throws if the wanted transport cannot work.
Route choose_route(Transport wanted, Neighbor neighbor, const Machine& machine);

/// A face that names no transport of its own follows its lattice.
inline Transport wanted_transport(Transport of_face, Transport of_lattice) {
  return of_face == Transport::automatic ? of_lattice : of_face;
}

}  // namespace quarkos::detail
