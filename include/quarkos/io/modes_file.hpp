#pragma once

/// \file
/// Modes in a file, which loads on any rank grid. All calls are collective, and throw on all ranks
/// or on none.

#include <quarkos/io/npy.hpp>
#include <quarkos/solver/modes.hpp>

namespace quarkos {

/// What a file of modes says of itself.
struct ModesFileInfo : Eigenvalues {
  /// Those of the modes' `vectors`.
  FieldOptions shape;
  FilePrecision precision;
};

/// Refuses a file for another lattice.
template <detail::StackedKind Kind = kind::Vectors>
ModesFileInfo inspect_modes(const Lattice& lattice, const std::filesystem::path& path);

/// `F` is a field of vectors or spinors in double or float, whatever the file's precision.
template <class F>
Modes<F> read_modes(const typename F::execution_space& exec, const Lattice& lattice,
                    const std::filesystem::path& path, const ReadOptions& options = {});

/// Replaces the file in one step.
template <class F>
void write_modes(const typename F::execution_space& exec, const Modes<F>& modes,
                 const std::filesystem::path& path, const WriteOptions& options = {});

}  // namespace quarkos
