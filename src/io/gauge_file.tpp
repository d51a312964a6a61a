#include <quarkos/io/gauge_file.hpp>

#include <exception>

#include <quarkos/gauge/observables.hpp>

#include "io/boundary_sign.hpp"
#include "io/field_payload.hpp"
#include "io/openqcd_order.hpp"

namespace quarkos {
namespace detail {
namespace {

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
    detail::Payload payload = detail::payload_to_write(format, detail::precision_of<Real>, options);
    if (format == FileFormat::nersc || format == FileFormat::openqcd) {
      const GaugeObservables measured = measure_gauge(exec, links);
      payload.plaquette = measured.plaquette();
      payload.link_trace = measured.link_trace;
    }
    std::vector stored{links};
    if (format == FileFormat::openqcd) {
      stored[0] = detail::make_collectively<LinkField<Real, Space>>(exec, links.lattice());
      detail::reorder_links(exec, stored[0], links, detail::LinkOrder::openqcd);
    }
    detail::write_fields(exec, stored, path, payload, options);
  });
}

template GaugeFileInfo read_gauge(const unit::Exec&, const unit::Links&,
                                  const std::filesystem::path&, const ReadOptions&);
template unit::Links read_gauge<unit::Real>(const unit::Exec&, const Lattice&,
                                            const std::filesystem::path&, const ReadOptions&);
template void write_gauge(const unit::Exec&, const unit::Links&, const std::filesystem::path&,
                          FileFormat, const WriteOptions&);

}  // namespace quarkos
