#pragma once

#include <cstddef>
#include <span>

#include <quarkos/field/detail/scratch.hpp>
#include <quarkos/solver/detail/operator.hpp>

namespace quarkos::detail {

/// Lays zeroed fields one after the other in borrowed memory. A copy lays its own over the same.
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
  typename F::memory_type room_for(const FieldOptions& shape) {
    const std::size_t size = bytes<F>(m_lattice, shape);
    require(size <= m_memory.size(), "quarkos: the solver has borrowed too little memory");
    typename F::memory_type room(reinterpret_cast<typename F::stored_type*>(m_memory.data()),
                                 F::required_size(m_lattice, shape));
    m_memory = m_memory.subspan(size);
    Kokkos::deep_copy(m_exec, room, typename F::stored_type{});
    return room;
  }

  template <class F>
  F field(const FieldOptions& shape) {
    return {room_for<F>(shape), m_lattice, shape};
  }

  /// What an operator needs beside its fields.
  template <class F>
  typename F::memory_type spare_for(const Operator<F>& matrix, const FieldOptions& shape) {
    return matrix.needs_spare ? room_for<F>(shape) : typename F::memory_type{};
  }

 private:
  const Exec& m_exec;
  const Lattice& m_lattice;
  std::span<std::byte> m_memory;
};

}  // namespace quarkos::detail
