#pragma once

/// \file
/// Fields from and to files, collectively. A payload has an array for each field of links or
/// momenta, and for each component of the others.

#include <type_traits>
#include <vector>

#include "io/chunk_copier.hpp"
#include "io/field_header.hpp"
#include "io/numbers.hpp"

namespace quarkos::detail {

template <class Real>
constexpr FilePrecision precision_of =
    std::is_same_v<Real, float> ? FilePrecision::float32 : FilePrecision::float64;

template <class F>
int arrays_in(const F& field) {
  return F::kind_type::directed ? 1 : field.components();
}

/// Borrows the fields, after checking them against the payload.
template <bool ToFields, class F>
ChunkedFields chunks_of(const typename F::execution_space& exec, const std::vector<F>& fields,
                        const Payload& payload) {
  const int each = arrays_in(fields[0]);
  collectively(fields[0].lattice(), [&] {
    for (const F& field : fields) {
      require_same_components("the list", fields[0], field);
      require(field.parity_5d() == Parity::both,
              "a field has a parity_5d; copy it to one of all slices");
    }
    require(std::ssize(fields) * each == payload.arrays, "the array's shape holds ", payload.arrays,
            " values a site, but the field has ", fields.size() * each, " components");
  });
  auto copy = [&fields, each, inner = payload.inner_arrays, precision = payload.precision,
               copier = ChunkCopier<F>(exec, payload)](std::int64_t array, const FileChunk& chunk,
                                                       std::span<std::byte> numbers) mutable {
    const bool reads_momenta = ToFields && std::is_same_v<typename F::kind_type, kind::Momenta>;
    require(!reads_momenta || are_antihermitian(numbers, precision),
            "the matrices are not anti-Hermitian, as momenta are; read them as links");
    const auto move = ToFields ? &ChunkCopier<F>::to_field : &ChunkCopier<F>::from_field;
    (copier.*move)(fields[inner > 0 ? array % inner : array / each],
                   static_cast<int>(inner > 0 ? array / inner : array % each), chunk, numbers);
  };
  return {fields[0].lattice(), time_step_of(fields[0]), precision_of<typename F::real_type>, copy};
}

template <class F>
void read_fields(const typename F::execution_space& exec, const std::vector<F>& fields,
                 const std::filesystem::path& path, const Payload& payload,
                 const ReadOptions& options) {
  read_payload(path, payload, chunks_of<true>(exec, fields, payload), options.chunk_bytes);
}

/// Completes a payload_to_write() from the fields. The caller has checked that the ranks agree on
/// the path, the format and the options.
template <class F>
void write_fields(const typename F::execution_space& exec, const std::vector<F>& fields,
                  const std::filesystem::path& path, Payload payload, const WriteOptions& options,
                  const Framing& framing = frame_for) {
  const Lattice& lattice = fields[0].lattice();
  payload.arrays = std::ssize(fields) * arrays_in(fields[0]);
  payload.extents = widened(lattice.extents());
  if (std::is_same_v<typename F::real_type, double> &&
      payload.precision == FilePrecision::float32) {
    // Once they are rounded, numbers that are too small look like a field of zeros.
    Payload in_double = payload;
    in_double.precision = FilePrecision::float64;
    require_range_of_single(in_double, chunks_of<false>(exec, fields, in_double),
                            options.chunk_bytes);
  }
  const ChunkedFields chunked = chunks_of<false>(exec, fields, payload);
  write_file(communicator_of(lattice), path, payload, options, framing,
             [&](const std::filesystem::path& temporary, const Payload& placed) {
               return write_payload(temporary, placed, chunked, options.chunk_bytes);
             });
}

}  // namespace quarkos::detail
