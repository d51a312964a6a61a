#include "job.hpp"

#include <quarkos/gauge/unitary.hpp>

#include "memory.hpp"

namespace quarkos::cli {
namespace {

Coords coords_of(const Four& x) { return {x[0], x[1], x[2], x[3]}; }

GaugeFileInfo inspect(const OptionalPath& path, const std::optional<Four>& given) {
  const auto extents = given ? std::optional(coords_of(*given)) : std::nullopt;
  if (!path) return {{}, extents.value_or(Coords{12, 12, 12, 12}), {}, false};
  try {
    return inspect_gauge(MPI_COMM_WORLD, *path, extents);
  } catch (const MissingExtents& error) {
    throw Error(std::string(error.what()) + " with --lattice X,Y,Z,T");
  }
}

}  // namespace

LatticeOptions decomposition_of(const CommonOptions& common) {
  return {.grid = coords_of(common.grid), .context = common.context, .transport = common.transport};
}

Job::Job(const CommonOptions& common, const OptionalPath& gauge_file,
         const std::vector<OptionalPath>& results, const std::vector<OptionalPath>& inputs)
    : exec(),
      outputs(results, inputs, common),
      file(inspect(gauge_file, common.lattice)),
      lattice(file.extents, MPI_COMM_WORLD, decomposition_of(common)),
      m_common(common),
      m_path(gauge_file) {}

void Job::require_room(std::int64_t of_each_output, double of_memory) const {
  outputs.require_space(of_each_output);
  require_memory(of_memory);
}

template <class Real>
LinkField<Real> Job::read() {
  LinkField<Real> links(exec, lattice);
  try {
    file = read_gauge(exec, links, m_path.value(), {.ignore_checksum = m_common.ignore_checksum});
  } catch (const ChecksumMismatch& error) {
    throw Error(std::string(error.what()) + "; --ignore-checksum loads it unverified");
  }
  return links;
}

template <class Real>
LinkField<Real> Job::read_su3() {
  auto links = read<Real>();
  reunitarize(exec, links);
  return links;
}

void Job::describe_file(Report& report, const std::string& checksum_key) const {
  const char* if_stored = file.checksum == ChecksumState::verified ? "ok" : "unverified";
  report.emplace_back(checksum_key, file.checksum == ChecksumState::none ? "none" : if_stored);
  if (file.gauge_fields > 1) report.emplace_back("gauge_fields", std::int64_t{file.gauge_fields});
  if (file.boundary_sign_removed) report.emplace_back("boundary_sign", "removed");
}

Report Job::finish(const Report& results) {
  outputs.commit();
  const FilePrecision precision = m_common.precision.value_or(FilePrecision::float64);
  Report report{{"extents", four_of(lattice.extents())},
                {"grid", four_of(lattice.grid())},
                {"backend", Exec::name()},
                {"precision", m_common.half ? "half" : name_of(precision)}};
  report.insert(report.end(), results.begin(), results.end());
  if (m_path) describe_file(report);
  return report;
}

template LinkField<double> Job::read();
template LinkField<float> Job::read();
template LinkField<double> Job::read_su3();
template LinkField<float> Job::read_su3();

}  // namespace quarkos::cli
