#pragma once

#include <cstdint>

#include <quarkos/field/field.hpp>

namespace quarkos {

/// Gives every entry independent Gaussian real and imaginary parts with ⟨|z|²⟩ = 1. The numbers
/// depend on the seed, the global site and the component alone, so not on the rank grid.
/// Compiled for links, matrices, vectors and spinors in double and float.
template <detail::AnyOf<kind::Links, kind::Matrices, kind::Vectors, kind::Spinors> Kind,
          DoubleOrFloat Real, class Space>
void fill_gaussian(const ExecutionSpace<Space>& exec, const Field<Kind, Real, Space>& field,
                   std::uint64_t seed);

}  // namespace quarkos
