#include "session.hpp"

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <sstream>

#include <quarkos/version.hpp>

#include "program.hpp"

namespace quarkos::milc {
namespace {

MPI_Comm given_comm = MPI_COMM_NULL;
/// Owned, but no smart pointer: at an exit without qudaFinalize, MPI and the GPU may be gone.
Session* current = nullptr;
bool finalized = false;

Coords four(const int* values, const char* name) {
  not_null(values, name);
  return {values[0], values[1], values[2], values[3]};
}

/// MILC's calls have no place for a path, so it comes from the environment, as does QUDA's
/// switch.
std::shared_ptr<Context> make_context() {
  const char* cache = std::getenv("QUARKOS_TUNING_CACHE");
  const char* tuning = std::getenv("QUDA_ENABLE_TUNING");
  return std::make_shared<Context>(
      ContextOptions{.tuning = tuning == nullptr || std::string_view(tuning) != "0",
                     .tuning_cache = cache == nullptr ? "" : cache});
}

/// Its ranks are renumbered, so that each has the box that MILC gave it.
Lattice lattice_of(const QudaLayout_t& layout, MPI_Comm comm) {
  require(layout.device == 0, "layout.device is ", layout.device,
          " but must be 0; choose GPUs with CUDA_VISIBLE_DEVICES");
  const Coords extents = four(layout.latsize, "layout.latsize");
  const Coords grid = four(layout.machsize, "layout.machsize");
  // The lattice would take a 0 as leave to choose, and MILC would not know the choice.
  require(std::ranges::min(grid.values) > 0, "layout.machsize is ", grid, " but must be positive");
  int rank = 0;
  MPI_Comm_rank(comm, &rank);
  MPI_Comm by_box = MPI_COMM_NULL;
  MPI_Comm_split(comm, 0, own_box(extents, grid, rank), &by_box);
  Lattice lattice(extents, by_box, {.grid = grid, .context = make_context()});
  MPI_Comm_free(&by_box);
  require_usual_order(lattice);
  return lattice;
}

}  // namespace

Session::Session(const QudaInitArgs_t& args, MPI_Comm comm)
    : m_runtime(comm),
      exec(),
      lattice(lattice_of(args.layout, m_runtime.comm())),
      transfer(exec),
      m_verbosity(args.verbosity) {
  // NOLINTNEXTLINE(readability-static-accessed-through-instance): static only in old Kokkos.
  const int threads = Kokkos::DefaultHostExecutionSpace().concurrency();
  std::ostringstream line;
  line << "version " QUARKOS_VERSION_STRING " on " << Exec::name() << ", lattice "
       << lattice.extents() << ", rank grid " << lattice.grid() << ", host threads per rank "
       << threads;
  say(QUDA_SUMMARIZE, line.str());
}

void Session::say(QudaVerbosity level, const std::string& line) const {
  if (m_verbosity >= level && lattice.rank() == 0) std::printf("quarkos: %s\n", line.c_str());
}

bool is_running() { return current != nullptr; }

Session& session() {
  require(current != nullptr, finalized ? "qudaFinalize has been called" : "call qudaInit first");
  return *current;
}

}  // namespace quarkos::milc

using namespace quarkos::milc;

void qudaSetMPICommHandle(void* comm) {
  guarded(__func__, [&] {
    require(current == nullptr, "set the communicator before qudaInit");
    given_comm = comm == nullptr ? MPI_COMM_NULL : *static_cast<MPI_Comm*>(comm);
  });
}

void qudaInit(QudaInitArgs_t args) {
  guarded(__func__, [&] {
    require(current == nullptr && !finalized, "a program can call it only once");
    current = new Session(args, given_comm);
  });
}

void qudaFinalize() {
  guarded(__func__, [] {
    delete current;
    finalized = finalized || current != nullptr;
    current = nullptr;
  });
}

void finalize_quda() { qudaFinalize(); }

void* qudaAllocatePinned(size_t bytes) {
  return guarded(__func__, [&] { return session().memory.allocate(bytes); });
}

void qudaFreePinned(void* memory) {
  guarded(__func__, [&] {
    if (memory != nullptr && !finalized) session().memory.release(memory);
  });
}
