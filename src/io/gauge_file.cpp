#include <quarkos/io/gauge_file.hpp>

#include <cmath>
#include <iomanip>

#include <quarkos/gauge/observables.hpp>

#include "core/targets.hpp"
#include "io/field_payload.hpp"
#include "io/shared_file.hpp"

namespace quarkos {
namespace detail {
namespace {

GaugeFileInfo info_of(const Payload& payload) {
  return {payload.format, extents_of(payload), payload.precision,
          payload.checksum_kind != ChecksumKind::none};
}

void require_plain_gauge_field(const FieldBase& links) {
  collectively(links.lattice(), [&] {
    require(links.parity() == Parity::both, "the field holds only the ", links.parity(),
            " sites, but a gauge file has all");
    require(links.conventions() == LinkConventions{},
            "the field's conventions declare phases, signs or scales, which gauge files do not "
            "have; use a field without, and apply_conventions");
  });
}

void require_as_stated(const char* key, const std::optional<double>& stated, double measured) {
  // Headers have as few as six digits, and some were summed in single precision.
  constexpr double tolerance = 1e-5;
  if (!stated) return;
  require(std::fabs(*stated - measured) <= tolerance, std::setprecision(10), "the links have a ",
          key, " of ", measured, ", but the header states ", *stated, "; the file is corrupt");
}

template <DoubleOrFloat Real, class Space>
void read_and_verify(const ExecutionSpace<Space>& exec, const LinkField<Real, Space>& links,
                     const std::filesystem::path& path, const Payload& payload,
                     const ReadOptions& options) {
  read_fields(exec, std::vector{links}, path, payload, options);
  if (!payload.plaquette && !payload.link_trace) return;
  const GaugeObservables measured = measure_gauge(exec, links);
  require_as_stated("plaquette", payload.plaquette, measured.plaquette());
  require_as_stated("link trace", payload.link_trace, measured.link_trace);
}

/// Where the header leaves the byte order open, it is the one in which the file verifies.
template <DoubleOrFloat Real, class Space>
void read_links(const ExecutionSpace<Space>& exec, const LinkField<Real, Space>& links,
                const std::filesystem::path& path, Payload payload, const ReadOptions& options) {
  try {
    read_and_verify(exec, links, path, payload, options);
  } catch (const Error& as_big_endian) {
    if (!payload.byte_order_is_guess) throw;
    payload.byte_order = std::endian::little;
    try {
      read_and_verify(exec, links, path, payload, options);
    } catch (const Error& as_little_endian) {
      if (std::string_view(as_big_endian.what()) == as_little_endian.what()) throw;
      fail("the header gives no byte order. As big-endian, ", as_big_endian.what(),
           ". As little-endian, ", as_little_endian.what());
    }
  }
}

}  // namespace
}  // namespace detail

GaugeFileInfo inspect_gauge(MPI_Comm comm, const std::filesystem::path& path) {
  const detail::Communicator ranks(comm);
  return detail::on_file("inspect_gauge", path, [&] {
    return detail::info_of(detail::read_header(ranks, path, detail::parse_gauge_header));
  });
}

template <DoubleOrFloat Real, class Space>
GaugeFileInfo read_gauge(const ExecutionSpace<Space>& exec, const LinkField<Real, Space>& links,
                         const std::filesystem::path& path, const ReadOptions& options) {
  return detail::on_file("read_gauge", path, [&] {
    detail::require_plain_gauge_field(links);
    const detail::Payload payload =
        detail::read_header(communicator_of(links.lattice()), path, detail::parse_gauge_header);
    detail::read_links(exec, links, path, payload, options);
    return detail::info_of(payload);
  });
}

template <DoubleOrFloat Real, class Exec>
LinkField<Real, Exec> read_gauge(const Exec& exec, const Lattice& lattice,
                                 const std::filesystem::path& path, const ReadOptions& options) {
  return detail::on_file("read_gauge", path, [&] {
    const detail::Payload payload =
        detail::read_header(communicator_of(lattice), path, detail::parse_gauge_header);
    detail::require_extents(lattice, payload);
    auto links = detail::make_collectively<LinkField<Real, Exec>>(exec, lattice);
    detail::read_links(exec, links, path, payload, options);
    return links;
  });
}

template <DoubleOrFloat Real, class Space>
void write_gauge(const ExecutionSpace<Space>& exec, const LinkField<Real, Space>& links,
                 const std::filesystem::path& path, FileFormat format,
                 const WriteOptions& options) {
  detail::on_file("write_gauge", path, [&] {
    detail::require_same_arguments(communicator_of(links.lattice()), path, format, 1, options);
    detail::require_plain_gauge_field(links);
    detail::FileContents contents{format, detail::Content::matrices};
    if (format == FileFormat::nersc) {
      const GaugeObservables measured = measure_gauge(exec, links);
      contents.plaquette = measured.plaquette();
      contents.link_trace = measured.link_trace;
    }
    detail::write_fields(exec, std::vector{links}, path, contents, options);
  });
}

#define INSTANTIATE(Real, Space)                                                       \
  template GaugeFileInfo read_gauge(const Space&, const LinkField<Real, Space>&,       \
                                    const std::filesystem::path&, const ReadOptions&); \
  template LinkField<Real, Space> read_gauge<Real>(                                    \
      const Space&, const Lattice&, const std::filesystem::path&, const ReadOptions&); \
  template void write_gauge(const Space&, const LinkField<Real, Space>&,               \
                            const std::filesystem::path&, FileFormat, const WriteOptions&);
QUARKOS_FOR_EACH_TARGET(INSTANTIATE)

}  // namespace quarkos
