#include <algorithm>
#include <array>
#include <cstdint>
#include <functional>
#include <iomanip>
#include <sstream>

#include <quarkos/base/error.hpp>

#include "exec.hpp"
#include "memory.hpp"

namespace quarkos::cli {
namespace {

std::string size_text(double bytes) {
  constexpr std::array units{"bytes", "kB", "MB", "GB", "TB", "PB"};
  std::size_t unit = 0;
  for (; bytes >= 999.5 && unit + 1 < units.size(); ++unit) bytes /= 1000;
  std::ostringstream text;
  text << std::setprecision(3) << std::max(bytes, 0.0) << ' ' << units[unit];
  return text.str();
}

/// The limits of all of the node's ranks, each as the hash of its identity.
std::vector<std::uint64_t> limits_on_node(const std::vector<MemoryLimit>& limits) {
  MPI_Comm node = MPI_COMM_NULL;
  MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node);
  int ranks = 1;
  MPI_Comm_size(node, &ranks);
  auto most = static_cast<int>(limits.size());
  MPI_Allreduce(MPI_IN_PLACE, &most, 1, MPI_INT, MPI_MAX, node);
  std::vector<std::uint64_t> own(most);
  std::vector<std::uint64_t> all(ranks * own.size());
  std::ranges::transform(limits, own.begin(), std::hash<std::string>{}, &MemoryLimit::identity);
  MPI_Allgather(own.data(), most, MPI_UINT64_T, all.data(), most, MPI_UINT64_T, node);
  MPI_Comm_free(&node);
  return all;
}

}  // namespace

std::vector<MemoryLimit> field_memory_limits() {
#ifdef KOKKOS_ENABLE_CUDA
  std::size_t free_bytes = 0;
  std::size_t all_bytes = 0;
  if (const cudaError_t status = cudaMemGetInfo(&free_bytes, &all_bytes); status != cudaSuccess) {
    throw Error(std::string("cudaMemGetInfo: ") + cudaGetErrorString(status));
  }
  const cudaUUID_t card = Exec().cuda_device_prop().uuid;
  return {{"the GPU's memory", std::string(card.bytes, sizeof card.bytes),
           static_cast<double>(free_bytes)}};
#else
  return host_memory_limits();
#endif
}

void require_memory(double bytes_per_rank, const std::vector<MemoryLimit>& limits) {
  int rank = 0;
  int ranks = 1;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);

  struct {
    double share;
    int rank;
  } tightest{bytes_per_rank, rank};
  std::string shortage;
  const std::vector<std::uint64_t> on_node = limits_on_node(limits);
  for (const MemoryLimit& limit : limits) {
    const auto sharers = std::ranges::count(on_node, std::hash<std::string>{}(limit.identity));
    if (limit.available_bytes / sharers >= tightest.share) continue;
    tightest.share = limit.available_bytes / sharers;
    shortage = limit.name + " leaves " + size_text(limit.available_bytes);
    if (ranks > 1) shortage += " for " + (sharers > 1 ? std::to_string(sharers) + " ranks" : "one");
  }
  MPI_Allreduce(MPI_IN_PLACE, &tightest, 1, MPI_DOUBLE_INT, MPI_MINLOC, MPI_COMM_WORLD);
  if (tightest.share >= bytes_per_rank) return;

  auto length = static_cast<int>(shortage.size());
  MPI_Bcast(&length, 1, MPI_INT, tightest.rank, MPI_COMM_WORLD);
  shortage.resize(length);
  MPI_Bcast(shortage.data(), length, MPI_CHAR, tightest.rank, MPI_COMM_WORLD);
  const std::string each = ranks > 1 ? ", " + size_text(bytes_per_rank) + " on each of " +
                                           std::to_string(ranks) + " ranks"
                                     : "";
  throw Error("the job needs " + size_text(ranks * bytes_per_rank) + " of memory" + each +
              ", but " + shortage + "; give it more memory, or spread it over more nodes or GPUs");
}

}  // namespace quarkos::cli
