#include "io/field_payload.hpp"

#include <algorithm>
#include <type_traits>

#include "io/chunk_copier.hpp"
#include "io/numbers.hpp"
#include "io/shared_file.hpp"

namespace quarkos::detail {

namespace {

template <class Real>
constexpr FilePrecision precision_of =
    std::is_same_v<Real, float> ? FilePrecision::float32 : FilePrecision::float64;

template <class F>
int arrays_in(const F& field) {
  return F::kind_type::directed ? 1 : field.components();
}

template <class F>
void check_fields(const std::vector<F>& fields, const Payload& payload) {
  for (const F& field : fields) {
    require_same_components("the list", fields[0], field);
    require(field.parity_5d() == Parity::both,
            "a field has a parity_5d; copy it to one of all slices");
  }
  const auto arrays = static_cast<std::int64_t>(fields.size()) * arrays_in(fields[0]);
  require(arrays == payload.arrays, "the array's shape holds ", payload.arrays,
          " values a site, but the field has ", arrays, " components");
}

template <class F>
ChunkedFields chunks_from(const typename F::execution_space& exec, const std::vector<F>& fields,
                          const Payload& payload) {
  return {fields[0].lattice(), time_step_of(fields[0]), precision_of<typename F::real_type>,
          [&fields, copier = ChunkCopier<F>(exec, payload)](
              std::int64_t array, const FileChunk& chunk, std::span<std::byte> numbers) mutable {
            const int each = arrays_in(fields[0]);
            copier.from_field(fields[array / each], static_cast<int>(array % each), chunk, numbers);
          }};
}

}  // namespace

template <class Kind, class Real, class Space>
void read_fields(const ExecutionSpace<Space>& exec,
                 const std::vector<Field<Kind, Real, Space>>& fields,
                 const std::filesystem::path& path, const Payload& payload,
                 const ReadOptions& options) {
  const Lattice& lattice = fields[0].lattice();
  require_extents(lattice, payload);
  collectively(lattice, [&] { check_fields(fields, payload); });
  ChunkCopier<Field<Kind, Real, Space>> copier(exec, payload);
  const auto copy = [&](std::int64_t array, const FileChunk& chunk, std::span<std::byte> numbers) {
    if constexpr (std::is_same_v<Kind, kind::Momenta>) {
      require(count_not_antihermitian(numbers, payload.precision) == 0,
              "the matrices are not anti-Hermitian, as momenta are; read them as links");
    }
    const int each = arrays_in(fields[0]);
    copier.to_field(fields[array / each], static_cast<int>(array % each), chunk, numbers);
  };
  read_payload(path, payload, {lattice, time_step_of(fields[0]), precision_of<Real>, copy},
               options.chunk_bytes);
}

template <class Kind, class Real, class Space>
void write_fields(const ExecutionSpace<Space>& exec,
                  const std::vector<Field<Kind, Real, Space>>& fields,
                  const std::filesystem::path& path, const FileContents& contents,
                  const WriteOptions& options) {
  const Lattice& lattice = fields[0].lattice();
  Payload payload = payload_to_write(contents.format, precision_of<Real>, options);
  payload.content = contents.content;
  payload.arrays = static_cast<std::int64_t>(fields.size()) * arrays_in(fields[0]);
  payload.has_leading_axis = contents.has_leading_axis;
  payload.extents = widened(lattice.extents());
  payload.plaquette = contents.plaquette;
  payload.link_trace = contents.link_trace;
  collectively(lattice, [&] { check_fields(fields, payload); });

  if (std::is_same_v<Real, double> && payload.precision == FilePrecision::float32) {
    // Once they are rounded, numbers that are too small look like a field of zeros.
    Payload in_double = payload;
    in_double.precision = FilePrecision::float64;
    require_range_of_single(in_double, chunks_from(exec, fields, in_double), options.chunk_bytes);
  }
  const ChunkedFields chunked = chunks_from(exec, fields, payload);
  write_file(communicator_of(lattice), path, payload, options,
             [&](const std::filesystem::path& temporary, const Payload& placed) {
               return write_payload(temporary, placed, chunked, options.chunk_bytes);
             });
}

template void read_fields(const unit::Exec&, const std::vector<unit::Field<kind::Links>>&,
                          const std::filesystem::path&, const Payload&, const ReadOptions&);
template void write_fields(const unit::Exec&, const std::vector<unit::Field<kind::Links>>&,
                           const std::filesystem::path&, const FileContents&, const WriteOptions&);
template void read_fields(const unit::Exec&, const std::vector<unit::Field<kind::Momenta>>&,
                          const std::filesystem::path&, const Payload&, const ReadOptions&);
template void write_fields(const unit::Exec&, const std::vector<unit::Field<kind::Momenta>>&,
                           const std::filesystem::path&, const FileContents&, const WriteOptions&);
template void read_fields(const unit::Exec&, const std::vector<unit::Field<kind::Spinors>>&,
                          const std::filesystem::path&, const Payload&, const ReadOptions&);
template void write_fields(const unit::Exec&, const std::vector<unit::Field<kind::Spinors>>&,
                           const std::filesystem::path&, const FileContents&, const WriteOptions&);
template void read_fields(const unit::Exec&, const std::vector<unit::Field<kind::Vectors>>&,
                          const std::filesystem::path&, const Payload&, const ReadOptions&);
template void write_fields(const unit::Exec&, const std::vector<unit::Field<kind::Vectors>>&,
                           const std::filesystem::path&, const FileContents&, const WriteOptions&);

}  // namespace quarkos::detail
