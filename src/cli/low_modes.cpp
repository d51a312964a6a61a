#include "low_modes.hpp"

#include <iomanip>

#include <quarkos/base/require.hpp>
#include <quarkos/gauge/observables.hpp>
#include <quarkos/solver/eigensolver.hpp>

#include "memory.hpp"

namespace quarkos::cli {

Modes<VectorField<double>> modes_of(const Exec& exec, const Hisq<double>& hisq,
                                    const EigenOptions& options) {
  StaggeredDslash<double> dslash(exec, hisq.fat_links(), hisq.long_links());
  StaggeredDslash<Half> sloppy(exec, hisq.fat_links(), hisq.long_links());
  return lowest_modes(dslash, sloppy, Parity::even, options);
}

Deflate counted(const Job& job, Deflate deflate) {
  if (deflate.file) deflate.count = inspect_modes(job.lattice, *deflate.file).shape.components;
  return deflate;
}

SingleModes read_single_modes(const Job& job, const std::string& path) {
  return read_modes<VectorField<float>>(job.exec, job.lattice, path);
}

Report run(const Eigenpairs& eigen, const CommonOptions& common) {
  Job job(common, eigen.file, {eigen.out}, {eigen.file});
  const FilePrecision precision = common.precision.value_or(FilePrecision::float64);
  require(eigen.out || !common.precision, "--precision is that of the output, and needs --out");
  require_memory(bytes_needed(eigen, job.lattice));
  job.outputs.require_space(array_bytes<kind::Vectors>(job.lattice, eigen.options.count) /
                            (precision == FilePrecision::float32 ? 4 : 2));

  Hisq<double> hisq(job.exec, job.lattice, {.naik_epsilons = {eigen.naik_epsilon}});
  const auto links = job.read_su3<double>();
  hisq.smear(links);
  std::optional<Modes<VectorField<double>>> modes;
  const double seconds =
      seconds_of(job.exec, [&] { modes = modes_of(job.exec, hisq, eigen.options); });
  if (eigen.out) {
    const GaugeObservables means = measure_gauge(job.exec, links);
    modes->origin =
        concatenate(std::setprecision(9), eigen.file, " (plaquette ", means.plaquette(),
                    ", link trace ", means.link_trace, ", Naik epsilon ", eigen.naik_epsilon, ')');
    write_modes(job.exec, *modes, *eigen.out,
                {.precision = precision, .group = job.outputs.group()});
  }
  return job.finish({{"naik_epsilon", eigen.naik_epsilon},
                     {"tolerance", eigen.options.tolerance},
                     {"seconds_modes", seconds},
                     {"eigenvalues", modes->eigenvalues},
                     {"residuals", modes->residuals}});
}

}  // namespace quarkos::cli
