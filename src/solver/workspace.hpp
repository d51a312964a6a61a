#pragma once

#include <map>
#include <tuple>

#include <quarkos/field/field.hpp>

namespace quarkos::detail {

/// A solver's numbered scratch fields, made on first use for each shape that it meets.
template <class F>
class Workspace {
 public:
  Workspace(const typename F::execution_space& exec, Lattice lattice)
      : m_exec(exec), m_lattice(std::move(lattice)) {}

  /// Collective on first use.
  const F& get(int number, const FieldOptions& shape) {
    const std::tuple key(number, shape.parity, shape.components, shape.parity_5d);
    if (!m_fields.contains(key))
      m_fields.emplace(key, make_collectively<F>(m_exec, m_lattice, shape));
    return m_fields.at(key);
  }

 private:
  typename F::execution_space m_exec;
  Lattice m_lattice;
  std::map<std::tuple<int, Parity, int, Parity>, F> m_fields;
};

}  // namespace quarkos::detail
