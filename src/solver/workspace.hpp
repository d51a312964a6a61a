#pragma once

#include <map>
#include <tuple>

#include <quarkos/field/field.hpp>

namespace quarkos::detail {

/// A solver's numbered fields for each parity, which outlast an iteration and so its scratch.
template <class F>
class Workspace {
 public:
  Workspace(const typename F::execution_space& exec, Lattice lattice)
      : m_exec(exec), m_lattice(std::move(lattice)) {}

  /// Collective.
  F get(int number, const FieldOptions& shape) {
    return field_in<F>(m_memories[{number, shape.parity, shape.parity_5d}], m_exec, m_lattice,
                       shape);
  }

 private:
  typename F::execution_space m_exec;
  Lattice m_lattice;
  std::map<std::tuple<int, Parity, Parity>, typename F::memory_type> m_memories;
};

}  // namespace quarkos::detail
