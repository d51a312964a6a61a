#pragma once

#include <optional>
#include <type_traits>

#include <quarkos/field/copy.hpp>
#include <quarkos/halo/halo.hpp>

namespace quarkos::detail {

/// Gives a stencil its input in one format and with a filled border: the input itself if it is
/// known to be that already, and otherwise a copy, whose field and halo are made on first use.
template <class Kind, class Format, class Space>
class Extension {
  using Extended = Field<Kind, Format, Space>;

 public:
  Extension(const ExecutionSpace<Space>& exec, const Coords& border, bool borders_are_filled)
      : m_exec(exec), m_border(border), m_borders_are_filled(borders_are_filled) {}

  template <class From>
  Extended of(const Field<Kind, From, Space>& field) {
    if constexpr (std::is_same_v<From, Format>) {
      if (at_least(m_borders_are_filled ? field.border() : Coords{}, m_border)) return field;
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
  bool m_borders_are_filled;
  std::optional<Extended> m_copy;
  std::optional<Halo<Extended>> m_halo;
};

}  // namespace quarkos::detail
