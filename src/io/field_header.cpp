#include "io/field_header.hpp"

#include <cfloat>
#include <cmath>
#include <iomanip>

#include "io/modes_header.hpp"

namespace quarkos {
namespace detail {
namespace {

/// For a payload that has passed check_claims().
Coords extents_of(const Payload& payload) {
  Coords extents{};
  std::copy(payload.extents.begin(), payload.extents.end(), extents.values);
  return extents;
}

void require_extents(const Lattice& lattice, const Payload& payload) {
  // One spinor has the shape of several vectors on a lattice of 4 sites in x.
  const bool like_spinor =
      payload.content == Content::vector && payload.has_leading_axis && payload.extents[0] == 4;
  require(extents_of(payload) == lattice.extents(), "the file's shape has extents ",
          extents_of(payload), ", but the lattice has ", lattice.extents(),
          "; give a file for this lattice",
          like_spinor ? ", which holds vectors and not spinors" : "");
}

Header read_gauge_header(const Communicator& ranks, const std::filesystem::path& path,
                         const std::optional<Coords>& extents) {
  const auto given = extents ? std::optional(widened(*extents)) : std::nullopt;
  return read_header(ranks, path,
                     [&](std::istream& file) { return parse_gauge_header(file, given); });
}

}  // namespace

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

Payload read_npy_header(const Lattice& lattice, const std::filesystem::path& path, Content wanted) {
  const auto parse = [=](std::istream& file) { return Header{parse_npy(file, wanted)}; };
  const Payload payload = read_header(communicator_of(lattice), path, parse).payload;
  require_extents(lattice, payload);
  return payload;
}

ModesFileInfo modes_info_of(const Header& header) {
  const Payload& payload = header.payload;
  const Parity half = payload.parity == 1 ? Parity::odd : Parity::even;
  return {numbers_in(header),
          {.parity = payload.parity ? half : Parity::both,
           .components = static_cast<int>(payload.arrays)},
          payload.precision};
}

Header read_modes_header(const Lattice& lattice, const std::filesystem::path& path,
                         Content wanted) {
  Header header = read_header(communicator_of(lattice), path,
                              [=](std::istream& file) { return parse_modes(file, wanted); });
  require(extents_of(header.payload) == lattice.extents(), "the modes have extents ",
          extents_of(header.payload), ", but the lattice has ", lattice.extents());
  return header;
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

template <detail::StackedKind Kind>
std::optional<int> npy_leading_extent(const Lattice& lattice, const std::filesystem::path& path) {
  return detail::on_file("read_npy", path, [&] {
    const auto payload = detail::read_npy_header(lattice, path, detail::content_of<Kind>);
    return payload.has_leading_axis ? std::optional(static_cast<int>(payload.arrays))
                                    : std::nullopt;
  });
}
template std::optional<int> npy_leading_extent<kind::Vectors>(const Lattice&,
                                                              const std::filesystem::path&);
template std::optional<int> npy_leading_extent<kind::Spinors>(const Lattice&,
                                                              const std::filesystem::path&);

template <detail::StackedKind Kind>
ModesFileInfo inspect_modes(const Lattice& lattice, const std::filesystem::path& path) {
  return detail::on_file("inspect_modes", path, [&] {
    return detail::modes_info_of(
        detail::read_modes_header(lattice, path, detail::content_of<Kind>));
  });
}
template ModesFileInfo inspect_modes<kind::Vectors>(const Lattice&, const std::filesystem::path&);
template ModesFileInfo inspect_modes<kind::Spinors>(const Lattice&, const std::filesystem::path&);

bool is_gauge_file(MPI_Comm comm, const std::filesystem::path& path) {
  const detail::Communicator ranks(comm);
  return detail::on_file("is_gauge_file", path,
                         [&] { return detail::starts_as_gauge_file(ranks, path); });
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

}  // namespace quarkos
