#include <cmath>

#include <quarkos/gauge/observables.hpp>

#include "commands.hpp"

namespace quarkos::cli {

Report run(const Info& info, const CommonOptions& common) {
  const Exec exec;
  const GaugeFileInfo file = inspect_gauge(MPI_COMM_WORLD, info.file);
  const Lattice lattice = make_lattice(file.extents, common);
  const GaugeObservables measured =
      common.single() ? measure_gauge(exec, read_gauge<float>(exec, lattice, info.file))
                      : measure_gauge(exec, read_gauge<double>(exec, lattice, info.file));
  if (!std::isfinite(measured.plaquette() + measured.link_trace)) {
    throw Error("the plaquette overflows; the file holds no gauge field");
  }
  return {{"format", to_string(file.format)},
          {"extents", four_of(file.extents)},
          {"file_precision", name_of(file.precision)},
          {"checksum", file.has_checksum ? "ok" : "none"},
          {"plaquette_spatial", measured.plaquette_spatial},
          {"plaquette_temporal", measured.plaquette_temporal},
          {"link_trace", measured.link_trace}};
}

}  // namespace quarkos::cli
