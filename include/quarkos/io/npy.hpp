#pragma once

/// \file
/// Fields as NumPy arrays of complex numbers in C order, with their values as they are:
///
///     links, momenta     (nt, nz, ny, nx, 4, 3, 3)
///     a vector           (nt, nz, ny, nx, 3)
///     k vectors       (k, nt, nz, ny, nx, 3)
///
/// All calls are collective, and throw on all ranks or on none. Compiled for double and float.

#include <filesystem>
#include <vector>

#include <quarkos/field/field.hpp>
#include <quarkos/io/format.hpp>

namespace quarkos {

/// Fills the interior sites that a link, momentum or vector field holds, from complex64 or
/// complex128 of either byte order. If it throws, the field's values are unspecified.
template <detail::AnyOf<kind::Links, kind::Momenta, kind::Vectors> Kind, DoubleOrFloat Real,
          class Space>
void read_npy(const ExecutionSpace<Space>& exec, const Field<Kind, Real, Space>& field,
              const std::filesystem::path& path, const ReadOptions& options = {});

/// A new field for each of the file's vectors.
template <DoubleOrFloat Real, class Exec>
std::vector<VectorField<Real, Exec>> read_npy_vectors(const Exec& exec, const Lattice& lattice,
                                                      const std::filesystem::path& path,
                                                      const ReadOptions& options = {});

/// Replaces the file in one step. A parity that the field does not hold is written as zeros.
template <detail::AnyOf<kind::Links, kind::Momenta, kind::Vectors> Kind, DoubleOrFloat Real,
          class Space>
void write_npy(const ExecutionSpace<Space>& exec, const Field<Kind, Real, Space>& field,
               const std::filesystem::path& path, const WriteOptions& options = {});

/// The same for one or more vectors on one lattice, along a leading axis.
template <DoubleOrFloat Real, class Space>
void write_npy(const ExecutionSpace<Space>& exec,
               const std::vector<VectorField<Real, Space>>& vectors,
               const std::filesystem::path& path, const WriteOptions& options = {});

}  // namespace quarkos
