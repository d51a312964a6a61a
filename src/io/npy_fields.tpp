#include <quarkos/io/npy.hpp>

#include "io/field_payload.hpp"

namespace quarkos {
namespace detail {
namespace {

template <class F>
void write_arrays(const typename F::execution_space& exec, const std::vector<F>& fields,
                  const std::filesystem::path& path, bool has_leading_axis,
                  const WriteOptions& options) {
  on_file("write_npy", path, [&] {
    require(!fields.empty(), "there are no vectors; pass at least one");
    require_same_arguments(communicator_of(fields[0].lattice()), path, FileFormat::npy,
                           fields.size() * fields[0].components(), options);
    Payload payload =
        payload_to_write(FileFormat::npy, precision_of<typename F::real_type>, options);
    payload.content = content_of<typename F::kind_type>;
    payload.has_leading_axis = has_leading_axis;
    require(!options.components_first || has_leading_axis,
            "components_first is for a list of vectors or spinors");
    if (options.components_first) payload.inner_arrays = std::ssize(fields);
    write_fields(exec, fields, path, payload, options);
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

template <detail::StackedKind Kind, DoubleOrFloat Real, class Space>
void write_npy(const ExecutionSpace<Space>& exec,
               const std::vector<Field<Kind, Real, Space>>& fields,
               const std::filesystem::path& path, const WriteOptions& options) {
  detail::write_arrays(exec, fields, path, true, options);
}

#define QUARKOS_INSTANTIATE(Kind)                                           \
  template void read_npy(const unit::Exec&, const unit::Field<Kind>&,       \
                         const std::filesystem::path&, const ReadOptions&); \
  template void write_npy(const unit::Exec&, const unit::Field<Kind>&,      \
                          const std::filesystem::path&, const WriteOptions&);
QUARKOS_INSTANTIATE(kind::Links)
QUARKOS_INSTANTIATE(kind::Momenta)
QUARKOS_INSTANTIATE(kind::Spinors)
QUARKOS_INSTANTIATE(kind::Vectors)
#undef QUARKOS_INSTANTIATE
template void write_npy(const unit::Exec&, const std::vector<unit::Field<kind::Spinors>>&,
                        const std::filesystem::path&, const WriteOptions&);
template void write_npy(const unit::Exec&, const std::vector<unit::Field<kind::Vectors>>&,
                        const std::filesystem::path&, const WriteOptions&);
template std::vector<unit::Field<kind::Vectors>> read_npy_vectors<unit::Real>(
    const unit::Exec&, const Lattice&, const std::filesystem::path&, const ReadOptions&);

}  // namespace quarkos
