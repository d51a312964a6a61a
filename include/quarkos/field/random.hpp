#pragma once

#include <cstdint>

#include <quarkos/field/field.hpp>

namespace quarkos {

/// Names a sequence of random numbers. Sequences are independent unless both numbers, the function
/// that draws them and the kind of field are the same. To draw several fields from one seed, number
/// their streams: `{seed, k}`. Adding k to the seed would repeat the fields of the next seed.
struct Seed {
  Seed(std::uint64_t value, std::uint32_t stream = 0) : value(value), stream(stream) {}

  std::uint64_t value;
  std::uint32_t stream;
};

/// Gives every entry independent Gaussian real and imaginary parts with ⟨|z|²⟩ = 1. The numbers
/// depend on the seed, the global site and the component, and not on the rank grid.
/// Compiled for links, matrices, vectors and spinors in double and float.
template <detail::AnyOf<kind::Links, kind::Matrices, kind::Vectors, kind::Spinors> Kind,
          DoubleOrFloat Real, class Space>
void fill_gaussian(const ExecutionSpace<Space>& exec, const Field<Kind, Real, Space>& field,
                   Seed seed);

}  // namespace quarkos
