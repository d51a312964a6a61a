#include <quarkos/io/npy.hpp>

#include "core/targets.hpp"
#include "io/field_payload.hpp"
#include "io/shared_file.hpp"

namespace quarkos {
namespace detail {
namespace {

template <class Kind>
constexpr Content content_of = Kind::directed                        ? Content::matrices
                               : std::is_same_v<Kind, kind::Vectors> ? Content::vector
                                                                     : Content::spinor;

Payload read_npy_header(const Lattice& lattice, const std::filesystem::path& path, Content wanted) {
  return read_header(communicator_of(lattice), path,
                     [=](std::istream& file) { return Header{parse_npy(file, wanted)}; })
      .payload;
}

template <class F>
void write_arrays(const typename F::execution_space& exec, const std::vector<F>& fields,
                  const std::filesystem::path& path, bool has_leading_axis,
                  const WriteOptions& options) {
  on_file("write_npy", path, [&] {
    require(!fields.empty(), "there are no vectors; pass at least one");
    require_same_arguments(communicator_of(fields[0].lattice()), path, FileFormat::npy,
                           fields.size() * fields[0].components(), options);
    write_fields(exec, fields, path,
                 {FileFormat::npy, content_of<typename F::kind_type>, has_leading_axis}, options);
  });
}

}  // namespace
}  // namespace detail

template <detail::NpyKind Kind, DoubleOrFloat Real, class Space>
void read_npy(const ExecutionSpace<Space>& exec, const Field<Kind, Real, Space>& field,
              const std::filesystem::path& path, const ReadOptions& options) {
  detail::on_file("read_npy", path, [&] {
    const auto payload = detail::read_npy_header(field.lattice(), path, detail::content_of<Kind>);
    detail::read_fields(exec, std::vector{field}, path, payload, options);
  });
}

template <DoubleOrFloat Real, class Exec>
std::vector<VectorField<Real, Exec>> read_npy_vectors(const Exec& exec, const Lattice& lattice,
                                                      const std::filesystem::path& path,
                                                      const ReadOptions& options) {
  return detail::on_file("read_npy_vectors", path, [&] {
    const auto payload = detail::read_npy_header(lattice, path, detail::Content::vector);
    detail::require_extents(lattice, payload);
    std::vector<VectorField<Real, Exec>> vectors;
    detail::collectively(lattice, [&] {
      for (std::int64_t i = 0; i < payload.arrays; ++i) vectors.emplace_back(exec, lattice);
    });
    detail::read_fields(exec, vectors, path, payload, options);
    return vectors;
  });
}

template <detail::NpyKind Kind, DoubleOrFloat Real, class Space>
void write_npy(const ExecutionSpace<Space>& exec, const Field<Kind, Real, Space>& field,
               const std::filesystem::path& path, const WriteOptions& options) {
  detail::write_arrays(exec, std::vector{field}, path, !Kind::directed && field.components() > 1,
                       options);
}

template <detail::StackedKind Kind>
std::optional<int> npy_leading_extent(const Lattice& lattice, const std::filesystem::path& path) {
  return detail::on_file("read_npy", path, [&] {
    const auto payload = detail::read_npy_header(lattice, path, detail::content_of<Kind>);
    detail::require_extents(lattice, payload);
    return payload.has_leading_axis ? std::optional(static_cast<int>(payload.arrays))
                                    : std::nullopt;
  });
}
template std::optional<int> npy_leading_extent<kind::Vectors>(const Lattice&,
                                                              const std::filesystem::path&);
template std::optional<int> npy_leading_extent<kind::Spinors>(const Lattice&,
                                                              const std::filesystem::path&);

template <detail::StackedKind Kind, DoubleOrFloat Real, class Space>
void write_npy(const ExecutionSpace<Space>& exec,
               const std::vector<Field<Kind, Real, Space>>& fields,
               const std::filesystem::path& path, const WriteOptions& options) {
  detail::write_arrays(exec, fields, path, true, options);
}

#define INSTANTIATE_KIND(Kind, Real, Space)                                 \
  template void read_npy(const Space&, const Field<Kind, Real, Space>&,     \
                         const std::filesystem::path&, const ReadOptions&); \
  template void write_npy(const Space&, const Field<Kind, Real, Space>&,    \
                          const std::filesystem::path&, const WriteOptions&);
#define INSTANTIATE(Real, Space)                                                       \
  INSTANTIATE_KIND(kind::Links, Real, Space)                                           \
  INSTANTIATE_KIND(kind::Momenta, Real, Space)                                         \
  INSTANTIATE_KIND(kind::Spinors, Real, Space)                                         \
  template void write_npy(const Space&, const std::vector<SpinorField<Real, Space>>&,  \
                          const std::filesystem::path&, const WriteOptions&);          \
  INSTANTIATE_KIND(kind::Vectors, Real, Space)                                         \
  template std::vector<VectorField<Real, Space>> read_npy_vectors<Real>(               \
      const Space&, const Lattice&, const std::filesystem::path&, const ReadOptions&); \
  template void write_npy(const Space&, const std::vector<VectorField<Real, Space>>&,  \
                          const std::filesystem::path&, const WriteOptions&);
QUARKOS_FOR_EACH_TARGET(INSTANTIATE)

}  // namespace quarkos
