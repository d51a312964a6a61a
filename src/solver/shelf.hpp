#pragma once

#include <cstddef>
#include <span>

#include <quarkos/field/detail/scratch.hpp>
#include <quarkos/solver/detail/operator.hpp>

namespace quarkos::detail {

/// Lays fields one after the other in borrowed memory. A copy lays its own over the same.
template <class Exec>
class Shelf {
 public:
  Shelf(const Exec& exec, const Lattice& lattice, std::span<std::byte> memory)
      : m_exec(exec), m_lattice(lattice), m_memory(memory) {}

  template <class F>
  static std::size_t bytes(const Lattice& lattice, const FieldOptions& shape) {
    return Scratch<Exec>::template size_of<typename F::stored_type>(
        F::required_size(lattice, shape));
  }

  template <class F>
  F zeros(const FieldOptions& shape) {
    F field = next<F>(shape);
    Kokkos::deep_copy(m_exec, field.view(), typename F::stored_type{});
    return field;
  }

  /// For a field that is about to be set.
  template <class F>
  F unset(const FieldOptions& shape) {
    F field = next<F>(shape);
    clear_if_lanes_idle(m_exec, field.view(), field);
    return field;
  }

  template <class F>
  F output_for(const Operator<F>& matrix, const FieldOptions& shape) {
    return matrix.built_in ? unset<F>(shape) : zeros<F>(shape);
  }

  /// What an operator needs beside its fields.
  template <class F>
  typename F::memory_type spare_for(const Operator<F>& matrix, const FieldOptions& shape) {
    if (!matrix.built_in) return {};
    const auto view = unset<F>(shape).view();
    return typename F::memory_type(view.data(), view.size());
  }

 private:
  template <class F>
  F next(const FieldOptions& shape) {
    const std::size_t size = bytes<F>(m_lattice, shape);
    require(size <= m_memory.size(), "quarkos: the solver has borrowed too little memory");
    auto* start = reinterpret_cast<typename F::stored_type*>(m_memory.data());
    m_memory = m_memory.subspan(size);
    return {typename F::memory_type(start, F::required_size(m_lattice, shape)), m_lattice, shape};
  }

  const Exec& m_exec;
  const Lattice& m_lattice;
  std::span<std::byte> m_memory;
};

}  // namespace quarkos::detail
