#include "gauge_input.hpp"

#include <utility>

#include <quarkos/gauge/unitary.hpp>

namespace quarkos::cli {
namespace {

GaugeFileInfo inspect(const std::string& path, const std::optional<Four>& extents) {
  try {
    return inspect_gauge(MPI_COMM_WORLD, path,
                         extents ? std::optional(coords_of(*extents)) : std::nullopt);
  } catch (const MissingExtents& error) {
    throw Error(std::string(error.what()) + " with --lattice X,Y,Z,T");
  }
}

const char* name_of(ChecksumState state) {
  if (state == ChecksumState::none) return "none";
  return state == ChecksumState::verified ? "ok" : "unverified";
}

}  // namespace

GaugeInput::GaugeInput(std::string path, const CommonOptions& common)
    : m_path(std::move(path)),
      m_options{.ignore_checksum = common.ignore_checksum},
      m_info(inspect(m_path, common.lattice)),
      m_lattice(make_lattice(m_info.extents, common)) {}

template <class Real>
LinkField<Real> GaugeInput::read(const Exec& exec) {
  LinkField<Real> links(exec, m_lattice);
  try {
    m_info = read_gauge(exec, links, m_path, m_options);
  } catch (const ChecksumMismatch& error) {
    throw Error(std::string(error.what()) + "; --ignore-checksum loads it unverified");
  }
  return links;
}

template <class Real>
LinkField<Real> GaugeInput::read_su3(const Exec& exec) {
  auto links = read<Real>(exec);
  reunitarize(exec, links);
  return links;
}

void GaugeInput::describe(Report& report, const std::string& checksum_key) const {
  report.emplace_back(checksum_key, name_of(m_info.checksum));
  if (m_info.gauge_fields > 1)
    report.emplace_back("gauge_fields", std::int64_t{m_info.gauge_fields});
  if (m_info.boundary_sign_removed) report.emplace_back("boundary_sign", "removed");
}

template LinkField<double> GaugeInput::read(const Exec&);
template LinkField<float> GaugeInput::read(const Exec&);
template LinkField<double> GaugeInput::read_su3(const Exec&);
template LinkField<float> GaugeInput::read_su3(const Exec&);

}  // namespace quarkos::cli
