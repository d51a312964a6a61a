#pragma once

/// \file
/// The commands, and the few steps that they share. All run on MPI_COMM_WORLD.

#include <mpi.h>

#include <string>
#include <vector>

#include <quarkos/gauge/unitary.hpp>
#include <quarkos/io/gauge_file.hpp>

#include "command_line.hpp"
#include "report.hpp"

namespace quarkos::cli {

using Exec = Kokkos::DefaultExecutionSpace;

Report run(const Info& info, const CommonOptions& common);
Report run(const Convert& convert, const CommonOptions& common);
Report run(const Smear& smear, const CommonOptions& common);
Report run(const Force& force, const CommonOptions& common);
Report run(const GaugeForce& force, const CommonOptions& common);
Report run(const Apply& apply, const CommonOptions& common);
Report run(const Solve& solve, const CommonOptions& common);

/// Arrays go out as complex128 in either precision of the arithmetic.
inline const WriteOptions array_options{.precision = FilePrecision::float64};

inline Four four_of(const Coords& x) { return {x[0], x[1], x[2], x[3]}; }
inline Coords coords_of(const Four& x) { return {x[0], x[1], x[2], x[3]}; }

inline Lattice make_lattice(const Coords& extents, const CommonOptions& common) {
  return {
      extents,
      MPI_COMM_WORLD,
      {.grid = coords_of(common.grid), .context = common.context, .transport = common.transport}};
}

inline std::string name_of(FilePrecision precision) {
  return precision == FilePrecision::float32 ? "single" : "double";
}

/// The links to compute with. Rounding explains a small distance from SU(3), and only a wrong file
/// a large one.
template <class Real>
LinkField<Real> read_su3_links(const Exec& exec, const Lattice& lattice, const std::string& file) {
  auto links = read_gauge<Real>(exec, lattice, file);
  reunitarize(exec, links, /*tolerance=*/1e-3);
  return links;
}

/// Refuses outputs that cannot be written, or that would replace an input or each other.
void check_outputs(const std::vector<OptionalPath>& outputs,
                   const std::vector<OptionalPath>& inputs);

/// Where and how a command computed.
inline Report describe_run(const Lattice& lattice, const CommonOptions& common) {
  return {{"extents", four_of(lattice.extents())},
          {"grid", four_of(lattice.grid())},
          {"backend", Exec::name()},
          {"precision",
           common.half ? "half" : name_of(common.precision.value_or(FilePrecision::float64))}};
}

/// From a common start until the slowest rank's kernels are done.
template <class Work>
double seconds_of(const Exec& exec, const Work& work) {
  exec.fence();
  MPI_Barrier(MPI_COMM_WORLD);
  const double start = MPI_Wtime();
  work();
  exec.fence();
  double seconds = MPI_Wtime() - start;
  MPI_Allreduce(MPI_IN_PLACE, &seconds, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
  return seconds;
}

}  // namespace quarkos::cli
