#include <quarkos/io/gauge_file.hpp>

#include <cfloat>
#include <cmath>
#include <exception>
#include <iomanip>

#include <quarkos/gauge/observables.hpp>

#include "core/targets.hpp"
#include "io/boundary_sign.hpp"
#include "io/field_payload.hpp"
#include "io/openqcd_order.hpp"
#include "io/shared_file.hpp"

namespace quarkos {
namespace detail {
namespace {

GaugeFileInfo info_of(const Header& header, ChecksumState if_stored) {
  const Payload& payload = header.payload;
  const bool has_checksum =
      payload.checksum_kind != ChecksumKind::none || payload.format == FileFormat::openqcd;
  return {.format = payload.format,
          .extents = extents_of(payload),
          .precision = payload.precision,
          .has_checksum = has_checksum,
          .checksum = has_checksum ? if_stored : ChecksumState::none,
          .gauge_fields = header.gauge_fields,
          .other_contents = header.other_contents,
          .metadata = header.metadata};
}

Header read_gauge_header(const Communicator& ranks, const std::filesystem::path& path,
                         const std::optional<Coords>& extents) {
  const auto given = extents ? std::optional(widened(*extents)) : std::nullopt;
  return read_header(ranks, path,
                     [&](std::istream& file) { return parse_gauge_header(file, given); });
}

Header header_for(const Lattice& lattice, const std::filesystem::path& path,
                  const ReadOptions& options) {
  const Communicator& ranks = communicator_of(lattice);
  require_same_arguments(ranks, options.ignore_checksum ? "ignoring the checksum" : "verifying");
  Header header = read_gauge_header(ranks, path, lattice.extents());
  require_extents(lattice, header.payload);
  return header;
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

void require_as_stated(const char* key, const std::optional<double>& stated, double measured,
                       double tolerance) {
  if (!stated || std::fabs(*stated - measured) <= tolerance) return;
  throw ChecksumMismatch(concatenate(std::setprecision(12), "the links have a ", key, " of ",
                                     measured, ", but the header states ", *stated,
                                     "; the file is corrupt"));
}

template <DoubleOrFloat Real, class Space>
void read_and_verify(const ExecutionSpace<Space>& exec, const LinkField<Real, Space>& links,
                     const std::filesystem::path& path, const Payload& payload,
                     const ReadOptions& options) {
  const bool is_openqcd = payload.format == FileFormat::openqcd;
  if (is_openqcd) {
    const auto stored = make_collectively<LinkField<Real, Space>>(exec, links.lattice());
    read_fields(exec, std::vector{stored}, path, payload, options);
    reorder_links(exec, links, stored, LinkOrder::by_site);
  } else {
    read_fields(exec, std::vector{links}, path, payload, options);
  }
  if (!payload.plaquette && !payload.link_trace) return;
  // NERSC's headers have as few as six digits, and some were summed in single precision. openQCD's
  // have all digits, and nothing else guards their links.
  const double of_openqcd = std::is_same_v<Real, double> ? 1e-10 : 1e-6;
  const double tolerance = is_openqcd ? of_openqcd : 1e-5;
  const GaugeObservables measured = measure_gauge(exec, links);
  require_as_stated("plaquette", payload.plaquette, measured.plaquette(), tolerance);
  require_as_stated("link trace", payload.link_trace, measured.link_trace, tolerance);
}

/// Where the header leaves the byte order open, it is the one in which the file verifies.
template <DoubleOrFloat Real, class Space>
void read_in_either_order(const ExecutionSpace<Space>& exec, const LinkField<Real, Space>& links,
                          const std::filesystem::path& path, Payload payload,
                          const ReadOptions& options) {
  try {
    read_and_verify(exec, links, path, payload, options);
  } catch (const Error&) {
    if (!payload.byte_order_is_guess) throw;
    const std::exception_ptr in_likelier_order = std::current_exception();
    payload.byte_order =
        payload.byte_order == std::endian::big ? std::endian::little : std::endian::big;
    try {
      read_and_verify(exec, links, path, payload, options);
    } catch (const Error&) {
      std::rethrow_exception(in_likelier_order);
    }
  }
}

template <DoubleOrFloat Real, class Space>
GaugeFileInfo read_links(const ExecutionSpace<Space>& exec, const LinkField<Real, Space>& links,
                         const std::filesystem::path& path, const Header& header,
                         const ReadOptions& options) {
  Payload payload = header.payload;
  if (options.ignore_checksum) {
    payload.checksum_kind = ChecksumKind::none;
    payload.checksum = {};
    payload.plaquette = payload.link_trace = std::nullopt;
  }
  // With nothing to verify, a second try could only accept what the first was right to refuse.
  if (payload.checksum_kind == ChecksumKind::none && !payload.plaquette && !payload.link_trace) {
    payload.byte_order_is_guess = false;
  }
  read_in_either_order(exec, links, path, payload, options);
  GaugeFileInfo info =
      info_of(header, options.ignore_checksum ? ChecksumState::ignored : ChecksumState::verified);
  info.boundary_sign_removed = remove_boundary_sign(exec, links);
  return info;
}

}  // namespace
}  // namespace detail

GaugeFileInfo inspect_gauge(MPI_Comm comm, const std::filesystem::path& path,
                            const std::optional<Coords>& extents) {
  const detail::Communicator ranks(comm);
  return detail::on_file("inspect_gauge", path, [&] {
    detail::require_same_arguments(
        ranks, extents ? detail::concatenate("extents ", *extents) : "no extents");
    GaugeFileInfo info =
        detail::info_of(detail::read_gauge_header(ranks, path, extents), ChecksumState::unchecked);
    const Coords given = extents.value_or(info.extents);
    detail::require(given == info.extents, "the file states extents ", info.extents, ", but ",
                    given, " were given; give the file's, or none");
    return info;
  });
}

bool is_gauge_file(MPI_Comm comm, const std::filesystem::path& path) {
  const detail::Communicator ranks(comm);
  return detail::on_file("is_gauge_file", path,
                         [&] { return detail::starts_as_gauge_file(ranks, path); });
}

template <DoubleOrFloat Real, class Space>
GaugeFileInfo read_gauge(const ExecutionSpace<Space>& exec, const LinkField<Real, Space>& links,
                         const std::filesystem::path& path, const ReadOptions& options) {
  return detail::on_file("read_gauge", path, [&] {
    detail::require_plain_gauge_field(links);
    const detail::Header header = detail::header_for(links.lattice(), path, options);
    return detail::read_links(exec, links, path, header, options);
  });
}

template <DoubleOrFloat Real, class Exec>
LinkField<Real, Exec> read_gauge(const Exec& exec, const Lattice& lattice,
                                 const std::filesystem::path& path, const ReadOptions& options) {
  return detail::on_file("read_gauge", path, [&] {
    const detail::Header header = detail::header_for(lattice, path, options);
    auto links = detail::make_collectively<LinkField<Real, Exec>>(exec, lattice);
    detail::read_links(exec, links, path, header, options);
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
    if (format == FileFormat::nersc || format == FileFormat::openqcd) {
      const GaugeObservables measured = measure_gauge(exec, links);
      contents.plaquette = measured.plaquette();
      contents.link_trace = measured.link_trace;
    }
    std::vector stored{links};
    if (format == FileFormat::openqcd) {
      stored[0] = detail::make_collectively<LinkField<Real, Space>>(exec, links.lattice());
      detail::reorder_links(exec, stored[0], links, detail::LinkOrder::openqcd);
    }
    detail::write_fields(exec, stored, path, contents, options);
  });
}

std::int64_t gauge_file_bytes(const Coords& extents, FileFormat format,
                              const WriteOptions& options) {
  detail::require(detail::at_least(extents, detail::on_all_axes(1)) &&
                      detail::at_least(detail::on_all_axes(Lattice::max_extent), extents) &&
                      extents.product() <= Lattice::max_volume,
                  "gauge_file_bytes: no lattice has extents ", extents, "; give a lattice's");
  detail::Payload payload = detail::payload_to_write(format, FilePrecision::float64, options);
  payload.extents = detail::widened(extents);
  // The numbers with the most digits.
  payload.checksum = {UINT32_MAX, UINT32_MAX};
  payload.plaquette = payload.link_trace = -DBL_MIN;
  const detail::Frame frame = detail::frame_for(payload, options);
  return std::ssize(frame.before) + payload.bytes() + std::ssize(frame.after);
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
