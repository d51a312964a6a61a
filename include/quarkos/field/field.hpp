#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include <quarkos/field/accessor.hpp>
#include <quarkos/field/compression.hpp>
#include <quarkos/field/detail/storage.hpp>
#include <quarkos/field/options.hpp>
#include <quarkos/runtime/detail/memory.hpp>

namespace quarkos {
namespace detail {

/// `parts` is 1 unless the layout is folded, and `block_sites` is 1 if it is.
StorageShape storage_shape(const Lattice& lattice, const FieldOptions& options, int parts,
                           int block_sites);

/// The blocks in a time slice of one parity, or 0 if the slice is not a run of whole blocks.
std::int64_t blocks_in_time_slice(const StorageShape& shape);

struct FieldInternals;

}  // namespace detail

/// Values of one `Kind` on a rank's sites, stored in `Format`, for kernels on `Space`.
///
/// A field is a handle, like a Kokkos::View: copies share the values, and a const field can still
/// be written. Making one is not collective.
template <class Kind, class Format, class Space = Kokkos::DefaultExecutionSpace>
class Field : public FieldBase {
  using Codec = detail::Codec<Kind, Format>;
  using Layout = typename detail::LayoutOf<Space>::type;

 public:
  using kind_type = Kind;
  using format_type = Format;
  using execution_space = typename Space::execution_space;
  using memory_space = typename execution_space::memory_space;
  /// What kernels compute with.
  using real_type = typename Codec::Real;
  using stored_type = typename Codec::Stored;

  /// Sites in a block.
  static constexpr int lanes = Layout::template lanes<real_type>;
  /// Stored numbers for one component at one site.
  static constexpr int record_size = Codec::size;

  /// \cond
  using raw_accessor_type =
      detail::RawAccessor<Kind, detail::BlockStorage<stored_type, record_size, Layout, lanes>,
                          Codec>;
  /// \endcond
  using accessor_type = Accessor<raw_accessor_type>;
  using memory_type = Kokkos::View<stored_type*, memory_space>;
  using view_type =
      Kokkos::View<stored_type****, Kokkos::LayoutRight, memory_space, Kokkos::MemoryUnmanaged>;

  /// Allocates, and zeroes the stored numbers on `exec`.
  Field(const execution_space& exec, const Lattice& lattice, const FieldOptions& options = {})
      : Field(lattice, options) {
    m_memory = detail::allocate_zeroed<stored_type>(exec, Kind::label, size());
  }

  /// Lives in the caller's memory, which needs required_size() elements, aligned as Kokkos aligns
  /// its allocations.
  Field(const memory_type& memory, const Lattice& lattice, const FieldOptions& options = {})
      : Field(lattice, options) {
    constexpr std::size_t alignment = Layout::folded ? QUARKOS_SIMD_BYTES : 16;
    detail::require(memory.size() >= size(), "Field: the memory has ", memory.size(),
                    " elements but the field needs ", size(), "; see Field::required_size");
    detail::require(reinterpret_cast<std::uintptr_t>(memory.data()) % alignment == 0,
                    "Field: the memory must be aligned to ", alignment, " bytes");
    m_memory = memory;
  }

  static std::size_t required_size(const Lattice& lattice, const FieldOptions& options = {}) {
    return Field(lattice, options).size();
  }

  /// The stored numbers, as (parity, block, component, number within the block). Borrowed.
  view_type view() const {
    return view_type(m_memory.data(), m_shape.halves(), m_blocks_per_half, components(),
                     record_size * lanes);
  }

  /// Valid while the field's memory is.
  accessor_type accessor() const { return {raw_accessor(), detail::Coverage(*this)}; }

  /// \cond
  raw_accessor_type raw_accessor() const { return accessor(m_memory.data(), {}); }
  /// \endcond

 private:
  friend struct detail::FieldInternals;

  Field(const Lattice& lattice, const FieldOptions& options) : FieldBase(lattice, options, Kind{}) {
    set_shape(detail::storage_shape(lattice, options, Layout::folded ? lanes : 1,
                                    Layout::folded ? 1 : lanes));
  }

  void set_shape(const detail::StorageShape& shape) {
    m_shape = shape;
    m_blocks_per_half = shape.blocks_per_half();
    m_map = detail::SiteMap(shape);
  }

  std::size_t block_size() const { return std::size_t{record_size} * lanes * components(); }
  std::size_t size() const { return m_shape.halves() * m_blocks_per_half * block_size(); }

  raw_accessor_type accessor(stored_type* data, const Coords& ignore_border) const {
    const bool ignores_none = ignore_border == Coords{} || m_shape.border == Coords{};
    return {{data, components(), ignores_none ? m_map : detail::SiteMap(m_shape, ignore_border)},
            Codec(lattice().geometry(), conventions())};
  }

  detail::StorageShape m_shape{};
  // These follow from the shape. Finding them at each launch would keep a GPU waiting.
  std::int64_t m_blocks_per_half = 0;
  detail::SiteMap m_map;
  memory_type m_memory;
};

template <class Format, class Space = Kokkos::DefaultExecutionSpace>
using LinkField = Field<kind::Links, Format, Space>;

template <class Format, class Space = Kokkos::DefaultExecutionSpace>
using MatrixField = Field<kind::Matrices, Format, Space>;

template <class Format, class Space = Kokkos::DefaultExecutionSpace>
using VectorField = Field<kind::Vectors, Format, Space>;

template <class Format, class Space = Kokkos::DefaultExecutionSpace>
using SpinorField = Field<kind::Spinors, Format, Space>;

template <class Format, class Space = Kokkos::DefaultExecutionSpace>
using MomentumField = Field<kind::Momenta, Format, Space>;

template <class Format, class Space = Kokkos::DefaultExecutionSpace>
using RealField = Field<kind::Reals, Format, Space>;

template <class Format, class Space = Kokkos::DefaultExecutionSpace>
using ComplexField = Field<kind::Complexes, Format, Space>;

/// The execution space of fields on `Space`.
template <class Space>
using ExecutionSpace = typename Space::execution_space;

namespace detail {

/// What the library needs of a field beyond its public interface.
struct FieldInternals {
  template <class F>
  static const StorageShape& shape(const F& field) {
    return field.m_shape;
  }

  template <class F>
  static StorageShape shape_for(const Lattice& lattice, const FieldOptions& options) {
    return F(lattice, options).m_shape;
  }

  /// A field at `data`, stored in another way than its lattice and options would choose.
  template <class F>
  static F reshaped(const Lattice& lattice, const FieldOptions& options, const StorageShape& shape,
                    typename F::stored_type* data) {
    F field(lattice, options);
    field.set_shape(shape);
    field.m_memory = typename F::memory_type(data, field.size());
    return field;
  }

  /// An accessor for a byte-for-byte copy of the field at `data`.
  template <class F>
  static auto accessor_at(const F& field, typename F::stored_type* data) {
    return field.accessor(data, {});
  }

  template <class F>
  static auto wrapping_accessor(const F& field, const Coords& axes) {
    return field.accessor(field.m_memory.data(), axes);
  }
};

/// An accessor that wraps around the interior on the axes where `axes` is not 0.
template <class Kind, class Format, class Space>
inline auto wrapping_accessor(const Field<Kind, Format, Space>& field, const Coords& axes) {
  return FieldInternals::wrapping_accessor(field, axes);
}

/// An accessor that reads the border only across split axes, and wraps around the others.
template <class F>
inline auto stencil_accessor(const F& field) {
  return wrapping_accessor(field, on_all_axes(1) - field.lattice().border(1));
}

/// A field for a plan: if one rank cannot allocate it, all ranks throw.
template <class F>
F make_collectively(const typename F::execution_space& exec, const Lattice& lattice,
                    const FieldOptions& options = {}) {
  return collectively(lattice, [&] { return F(exec, lattice, options); });
}

/// A field in a plan's own `memory`, which grows to the largest so far. Collective when it does.
template <class F>
F field_in(typename F::memory_type& memory, const typename F::execution_space& exec,
           const Lattice& lattice, const FieldOptions& options) {
  const std::size_t size = F::required_size(lattice, options);
  if (memory.size() < size) {
    fence(exec, "quarkos::grow");
    memory = {};
    memory = collectively(lattice, [&] {
      return allocate_zeroed<typename F::stored_type>(exec, F::kind_type::label, size);
    });
  }
  return {memory, lattice, options};
}

/// The bytes of one component at one site.
template <class F>
inline constexpr double record_bytes = F::record_size * sizeof(typename F::stored_type);

template <class Out, class In>
inline void require_distinct(const char* call, const Out& out, const In& in) {
  require(static_cast<const void*>(out.view().data()) != in.view().data(), call,
          ": the output is also an input; write to another field");
}

}  // namespace detail
}  // namespace quarkos
