#include "halo/route.hpp"

#include <quarkos/base/error.hpp>

namespace quarkos::detail {
namespace {

Route route_for_messages(const Machine& machine) {
  if (!machine.gpu) return {Transport::direct, "MPI takes host memory as it is"};
  if (!machine.mpi_is_gpu_aware) return {Transport::staged, "MPI cannot say if it is GPU-aware"};
  if (!*machine.mpi_is_gpu_aware) return {Transport::staged, "MPI is not GPU-aware"};
  if (machine.pooled_memory) {
    return {Transport::staged, "Kokkos allocates with cudaMallocAsync, which MPI may not take"};
  }
  return {Transport::direct, "MPI is GPU-aware"};
}

}  // namespace

Route choose_route(Transport wanted, Neighbor neighbor, const Machine& machine) {
  if (wanted != Transport::automatic && wanted != Transport::peer) {
    require(wanted != Transport::direct || !machine.gpu || machine.mpi_is_gpu_aware != false,
            "Halo: the direct transport needs a GPU-aware MPI, and this one is not; choose staged");
    return {wanted, "it was asked for"};
  }
  if (neighbor == Neighbor::this_rank) return {Transport::peer, "the neighbour is this rank"};

  Route route = route_for_messages(machine);
  if (wanted == Transport::automatic && !machine.gpu) return route;
  if (neighbor == Neighbor::other_node) {
    route.reason = "the neighbour is on another node, and " + route.reason;
  } else if (machine.sharing_failure) {
    require(wanted == Transport::automatic,
            "Halo: the peer transport failed: ", *machine.sharing_failure, "; choose another");
    route.reason = *machine.sharing_failure + ", and " + route.reason;
  } else {
    route = {Transport::peer, "the neighbour is on this node"};
  }
  return route;
}

}  // namespace quarkos::detail
