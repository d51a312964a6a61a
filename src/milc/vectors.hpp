#pragma once

#include <map>
#include <utility>

#include "session.hpp"

namespace quarkos::milc {

template <class Real>
struct SpareVectors {
  std::map<std::pair<Parity, int>, VectorField<Real>> fields;
};

/// The numbers of a solver's vectors. The solution of shift k has `first_solution` + k.
inline constexpr int source_vector = 0;
inline constexpr int scratch_vector = 1;
inline constexpr int first_solution = 2;

/// One of the numbered vector fields that all calls share. Its values last for one call.
template <class Real>
VectorField<Real> spare_vector(Parity parity, int number) {
  Session& current = session();
  auto& fields = current.kept<SpareVectors<Real>>().fields;
  const FieldOptions options{.parity = parity};
  return fields.try_emplace({parity, number}, current.exec, current.lattice, options).first->second;
}

}  // namespace quarkos::milc
