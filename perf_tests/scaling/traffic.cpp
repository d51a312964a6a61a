#include "scaling/traffic.hpp"

#include <mpi.h>

#include <unordered_map>

namespace quarkos::perf {
namespace {

Traffic counted;
std::unordered_map<MPI_Request, double> bytes_of_sends;

}  // namespace

Traffic traffic_of(const std::function<void()>& step) {
  counted = {};
  step();
  return counted;
}

}  // namespace quarkos::perf

using quarkos::perf::bytes_of_sends;
using quarkos::perf::counted;

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): each MPI has its own names.
extern "C" {

int MPI_Send_init(const void* data, int count, MPI_Datatype type, int receiver, int tag,
                  MPI_Comm comm, MPI_Request* request) {
  const int status = PMPI_Send_init(data, count, type, receiver, tag, comm, request);
  int size = 0;
  MPI_Type_size(type, &size);
  bytes_of_sends[*request] = static_cast<double>(count) * size;
  return status;
}

int MPI_Request_free(MPI_Request* request) {
  bytes_of_sends.erase(*request);
  return PMPI_Request_free(request);
}

int MPI_Start(MPI_Request* request) {
  if (const auto send = bytes_of_sends.find(*request); send != bytes_of_sends.end()) {
    ++counted.messages;
    counted.bytes += send->second;
  }
  return PMPI_Start(request);
}

int MPI_Allreduce(const void* in, void* out, int count, MPI_Datatype type, MPI_Op operation,
                  MPI_Comm comm) {
  ++counted.collectives;
  return PMPI_Allreduce(in, out, count, type, operation, comm);
}

int MPI_Bcast(void* data, int count, MPI_Datatype type, int root, MPI_Comm comm) {
  ++counted.collectives;
  return PMPI_Bcast(data, count, type, root, comm);
}
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
