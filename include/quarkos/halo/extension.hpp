#pragma once

#include <optional>
#include <type_traits>

#include <quarkos/field/copy.hpp>
#include <quarkos/halo/halo.hpp>

namespace quarkos::detail {

/// Gives a stencil its input in one format and with a filled border: the input itself if it is
/// that already, and otherwise a copy, whose field and halo are made on first use.
template <class Kind, class Format, class Space>
class Extension {
  using Extended = Field<Kind, Format, Space>;

 public:
  Extension(const ExecutionSpace<Space>& exec, const Coords& border)
      : m_exec(exec), m_border(border) {}

  template <class From>
  Extended of(const Field<Kind, From, Space>& field) {
    if constexpr (std::is_same_v<From, Format>) {
      if (at_least(field.border(), m_border)) return field;
    }
    copy_in(field);
    if (!m_halo) m_halo.emplace(m_exec, *m_copy);
    m_halo->exchange(*m_copy);
    return *m_copy;
  }

  /// For a kernel that reads no neighbours.
  template <class From>
  Extended interior_of(const Field<Kind, From, Space>& field) {
    if constexpr (std::is_same_v<From, Format>) {
      return field;
    } else {
      copy_in(field);
      return *m_copy;
    }
  }

 private:
  template <class From>
  void copy_in(const Field<Kind, From, Space>& field) {
    if (!m_copy)
      m_copy = make_collectively<Extended>(m_exec, field.lattice(), {.border = m_border});
    copy(m_exec, *m_copy, field);
  }

  ExecutionSpace<Space> m_exec;
  Coords m_border;
  std::optional<Extended> m_copy;
  std::optional<Halo<Extended>> m_halo;
};

}  // namespace quarkos::detail
