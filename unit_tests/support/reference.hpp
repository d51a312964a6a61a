#pragma once

/// \file
/// The reference arrays, and the configuration that they belong to.

#include <quarkos/io/npy.hpp>

#include "support/fields.hpp"

namespace quarkos::test {

inline constexpr plain::Site reference_extents{4, 4, 4, 8};

template <class F>
plain::Array<PlainValue<F>> reference_array(const std::string& name, int components = 1) {
  const F field(DefaultSpace{}, Lattice(coords_of(reference_extents), MPI_COMM_SELF),
                {.components = components});
  read_npy({}, field, *data_folder() / "reference" / (name + ".npy"));
  return array_from(field);
}

/// The first of the three vectors.
inline plain::Vectors reference_vector() {
  const plain::Vectors all = reference_array<VectorField<double>>("vectors", 3);
  plain::Vectors first(reference_extents, 1);
  for (const plain::Site& x : plain::all_sites(reference_extents)) first(x) = all(x, 0);
  return first;
}

}  // namespace quarkos::test

#define QUARKOS_SKIP_WITHOUT_REFERENCE() \
  QUARKOS_SKIP_WITHOUT_DATA();           \
  if (quarkos::test::world_size() == 3)  \
  GTEST_SKIP() << "three ranks cannot share the 4x4x4x8 configuration"
