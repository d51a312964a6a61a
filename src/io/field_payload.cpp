#include "io/field_payload.hpp"

#include <algorithm>
#include <type_traits>

#include <quarkos/core/su3.hpp>
#include <quarkos/field/copy.hpp>

#include "core/targets.hpp"
#include "io/chunks.hpp"
#include "io/numbers.hpp"
#include "io/shared_file.hpp"

namespace quarkos::detail {

/// A chunk's numbers as the storage of an Accessor. Matrices have `stored_reals` of 18 or 12.
template <class T, int N>
struct ChunkStorage {
  static constexpr bool has_packs = false;

  T* data;
  Box packed;
  Coords first_site;
  Divisor time_step;
  int components;
  int stored_reals;

  KOKKOS_FORCEINLINE_FUNCTION Record<T, N> load(const Coords& x, int component) const {
    const T* stored = address(x, component);
    if constexpr (N == kind::Links::reals) {
      if (stored_reals < N) return from_two_rows(stored);
    }
    Record<T, N> record;
    ScalarLayout::load<1>(record, stored, 0);
    return record;
  }

  KOKKOS_FORCEINLINE_FUNCTION void store(const Coords& x, int component,
                                         const Record<T, N>& record) const {
    ScalarLayout::store<1>(record, address(x, component), 0);
  }

 private:
  KOKKOS_FORCEINLINE_FUNCTION T* address(const Coords& x, int component) const {
    Coords at = x - first_site;
    at[3] = time_step.quotient(at[3]);
    return data + (packed.index(at) * components + component) * stored_reals;
  }

  QUARKOS_RARE_FUNCTION static Record<T, N> from_two_rows(const T* stored) {
    ColorVector<double> rows[2];
    for (int i = 0; i < 6; ++i) rows[i / 3][i % 3] = {stored[2 * i], stored[2 * i + 1]};
    return kind::Links::to_reals(
        convert<T>(from_rows(rows[0], rows[1], third_row(rows[0], rows[1]))));
  }
};

namespace {

template <class Real>
constexpr FilePrecision precision_of =
    std::is_same_v<Real, float> ? FilePrecision::float32 : FilePrecision::float64;

/// Copies between a field and a chunk in pinned memory, by way of device memory on a GPU.
template <class F>
class ChunkCopier {
  using Exec = typename F::execution_space;
  using Memory = typename F::memory_space;

 public:
  ChunkCopier(const Exec& exec, const Payload& payload) : m_exec(exec), m_payload(payload) {}

  void to_field(const F& field, const Chunk& chunk, std::span<std::byte> numbers) {
    std::byte* data = reachable(numbers);
    if constexpr (staged)
      copy_bytes<Memory, PinnedSpace>(m_exec, data, numbers.data(), numbers.size());
    launch<true>(field, chunk, data);
    fence(m_exec, "quarkos::io::read");
  }

  void from_field(const F& field, const Chunk& chunk, std::span<std::byte> numbers) {
    std::byte* data = reachable(numbers);
    if (field.parity() != Parity::both) {
      Kokkos::deep_copy(m_exec,
                        Borrowed<char, Memory>(reinterpret_cast<char*>(data), numbers.size()), 0);
    }
    launch<false>(field, chunk, data);
    if constexpr (staged)
      copy_bytes<PinnedSpace, Memory>(m_exec, numbers.data(), data, numbers.size());
    fence(m_exec, "quarkos::io::write");
  }

 private:
  static constexpr bool staged = !is_host<Exec>;

  /// The first chunk is the largest.
  std::byte* reachable(std::span<std::byte> numbers) {
    if (staged && m_staging.size() < numbers.size()) {
      m_staging = allocate<std::byte, Memory>("quarkos::io::staging", numbers.size());
    }
    return staged ? m_staging.data() : numbers.data();
  }

  template <bool ToField>
  void launch(const F& field, const Chunk& chunk, std::byte* data) const {
    if (m_payload.precision == FilePrecision::float32) {
      launch_on<ToField>(field, chunk, reinterpret_cast<float*>(data));
    } else {
      launch_on<ToField>(field, chunk, reinterpret_cast<double*>(data));
    }
  }

  template <bool ToField, class Stored>
  void launch_on(const F& field, const Chunk& chunk, Stored* data) const {
    // Files hold momenta as whole matrices.
    using Kind = std::conditional_t<F::kind_type::directed, kind::Links, kind::Vectors>;
    using InChunk = Accessor<Kind, ChunkStorage<Stored, Kind::reals>, Codec<Kind, Stored>>;
    using InField = typename F::accessor_type;
    const InChunk in_chunk{{data, chunk.packed(), chunk.box.lower, Divisor(chunk.time_step),
                            m_payload.components(), m_payload.component_reals()},
                           {}};
    Sweep sweep{chunk.box, field.parity(), field.components(),
                Slices{.axis = 3, .first = chunk.box.lower[3], .count = 1}};
    sweep.box.lower[3] = 0;
    const KernelInfo info{"quarkos::io::copy_chunk",
                          {0, m_payload.site_bytes() + field.components() * record_bytes<F>}};
    if constexpr (ToField) {
      for_each(m_exec, field, info, sweep,
               CopyValues<InField, InChunk>{field.accessor(), in_chunk});
    } else {
      for_each(m_exec, field, info, sweep,
               CopyValues<InChunk, InField>{in_chunk, field.accessor()});
    }
  }

  Exec m_exec;
  Payload m_payload;
  Buffer<std::byte, Memory> m_staging;
};

template <class F>
int time_step_of(const F& field) {
  return FieldInternals::shape(field).fold.span[3];
}

template <class F>
void check_fields(const std::vector<F>& fields, const Payload& payload) {
  for (const F& field : fields) {
    require_lattice("the list", fields[0].lattice(), field);
    require(field.components() == payload.components(), "a field has ", field.components(),
            " components; give each vector its own field");
  }
}

}  // namespace

Coords extents_of(const Payload& payload) {
  Coords extents{};
  std::copy(payload.extents.begin(), payload.extents.end(), extents.values);
  return extents;
}

void require_extents(const Lattice& lattice, const Payload& payload) {
  require(extents_of(payload) == lattice.extents(), "the file's shape has extents ",
          extents_of(payload), ", but the lattice has ", lattice.extents(),
          "; give a file for this lattice");
}

template <class Kind, class Real, class Space>
void read_fields(const ExecutionSpace<Space>& exec,
                 const std::vector<Field<Kind, Real, Space>>& fields,
                 const std::filesystem::path& path, const Payload& payload,
                 const ReadOptions& options) {
  const Lattice& lattice = fields[0].lattice();
  require_extents(lattice, payload);
  collectively(lattice, [&] { check_fields(fields, payload); });
  ChunkCopier<Field<Kind, Real, Space>> copier(exec, payload);
  const auto copy = [&](std::int64_t array, const Chunk& chunk, std::span<std::byte> numbers) {
    if constexpr (std::is_same_v<Kind, kind::Momenta>) {
      require(count_not_antihermitian(numbers, payload.precision) == 0,
              "the matrices are not anti-Hermitian, as momenta are; read them as links");
    }
    copier.to_field(fields[array], chunk, numbers);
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
  payload.arrays = static_cast<std::int64_t>(fields.size());
  std::copy_n(lattice.extents().values, 4, payload.extents.begin());
  payload.plaquette = contents.plaquette;
  payload.link_trace = contents.link_trace;
  collectively(lattice, [&] { check_fields(fields, payload); });

  ChunkCopier<Field<Kind, Real, Space>> copier(exec, payload);
  const auto copy = [&](std::int64_t array, const Chunk& chunk, std::span<std::byte> numbers) {
    copier.from_field(fields[array], chunk, numbers);
  };
  const ChunkedFields chunked{lattice, time_step_of(fields[0]), precision_of<Real>, copy};
  write_file(communicator_of(lattice), path, payload, options,
             [&](const std::filesystem::path& temporary, const Payload& placed) {
               return write_payload(temporary, placed, chunked, options.chunk_bytes);
             });
}

#define INSTANTIATE_KIND(Kind, Real, Space)                                                    \
  template void read_fields(const Space&, const std::vector<Field<Kind, Real, Space>>&,        \
                            const std::filesystem::path&, const Payload&, const ReadOptions&); \
  template void write_fields(const Space&, const std::vector<Field<Kind, Real, Space>>&,       \
                             const std::filesystem::path&, const FileContents&,                \
                             const WriteOptions&);
#define INSTANTIATE(Real, Space)               \
  INSTANTIATE_KIND(kind::Links, Real, Space)   \
  INSTANTIATE_KIND(kind::Momenta, Real, Space) \
  INSTANTIATE_KIND(kind::Vectors, Real, Space)
QUARKOS_FOR_EACH_TARGET(INSTANTIATE)

}  // namespace quarkos::detail
