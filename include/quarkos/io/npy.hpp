#pragma once

/// \file
/// Fields as NumPy arrays of complex numbers in C order, with their values as they are:
///
///     links, momenta     (nt, nz, ny, nx, 4, 3, 3)
///     a vector           (nt, nz, ny, nx, 3)
///     a spinor           (nt, nz, ny, nx, 4, 3)
///
/// Several vectors or spinors, such as a field's components, lie along a leading axis.
/// All calls are collective, and throw on all ranks or on none. Compiled for double and float.

#include <filesystem>
#include <optional>
#include <vector>

#include <quarkos/field/field.hpp>
#include <quarkos/io/format.hpp>

namespace quarkos {
namespace detail {

template <class Kind>
concept StackedKind = AnyOf<Kind, kind::Vectors, kind::Spinors>;

template <class Kind>
concept NpyKind = StackedKind<Kind> || AnyOf<Kind, kind::Links, kind::Momenta>;

}  // namespace detail

/// The length of the leading axis of a file of vectors or spinors, if it has one.
template <detail::StackedKind Kind>
std::optional<int> npy_leading_extent(const Lattice& lattice, const std::filesystem::path& path);

/// Fills the interior sites that a field holds, from complex64 or complex128 of either byte order.
/// It refuses NaN, infinity and an array beyond the range of `Real`. If it throws, the field's
/// values are unspecified.
template <detail::NpyKind Kind, DoubleOrFloat Real, class Space>
void read_npy(const ExecutionSpace<Space>& exec, const Field<Kind, Real, Space>& field,
              const std::filesystem::path& path, const ReadOptions& options = {});

/// A new field for each of the file's vectors.
template <DoubleOrFloat Real, class Exec>
std::vector<VectorField<Real, Exec>> read_npy_vectors(const Exec& exec, const Lattice& lattice,
                                                      const std::filesystem::path& path,
                                                      const ReadOptions& options = {});

/// Replaces the file in one step. A parity that the field does not hold is written as zeros.
template <detail::NpyKind Kind, DoubleOrFloat Real, class Space>
void write_npy(const ExecutionSpace<Space>& exec, const Field<Kind, Real, Space>& field,
               const std::filesystem::path& path, const WriteOptions& options = {});

/// The same for one or more fields of one shape, always with a leading axis.
template <detail::StackedKind Kind, DoubleOrFloat Real, class Space>
void write_npy(const ExecutionSpace<Space>& exec,
               const std::vector<Field<Kind, Real, Space>>& fields,
               const std::filesystem::path& path, const WriteOptions& options = {});

}  // namespace quarkos
