#pragma once

/// \file
/// The declarations of a loop. Each one
///
/// - `describe`s its fields for the LoopPlan,
/// - is `Bound` for the length of the call, which finds its halo or copies its table,
/// - and then `hand`s the kernel an accessor: one that checks, or a raw one.

#include <span>
#include <vector>

#include <quarkos/halo/detail/kept_halo.hpp>
#include <quarkos/kernel/detail/loop_plan.hpp>
#include <quarkos/kernel/detail/small_scratch.hpp>
#include <quarkos/kernel/site_accessors.hpp>

namespace quarkos::detail {

template <class F>
concept AnyField = requires(const F& field) {
  field.view();
}
&&std::derived_from<F, FieldBase>;

template <class F>
inline Use use_of(const F& field, Role role, const HaloOptions& reach = {}) {
  const auto view = field.view();
  return {&field,
          role,
          std::as_writable_bytes(std::span(view.data(), view.size())),
          sizeof(*view.data()),
          F::record_size,
          reach};
}

/// What a declaration knows of its call.
template <class Exec>
struct Call {
  const Exec& exec;
  const Lattice& lattice;
  const char* name;
  std::vector<Exchange*> exchanges = {};
  Tables<Exec> tables{exec};
};

/// The defaults of a Bound declaration.
struct NoGhosts {
  void pack() const {}
};

template <class F, Role Its, class Operation = Unchanged>
struct DeclaredField {
  using field_type = F;
  static constexpr bool fetches = Its == Role::read_halo;
  static constexpr bool has_reach = fetches || Its == Role::read_border;

  const F& field;
  HaloOptions reach = {};
  Operation operation = {};
  Halo<F, Operation>* own_halo = nullptr;  ///< in place of the lattice's

  const F* any_field() const { return &field; }

  void describe(const char* call, std::vector<Use>& uses) const {
    uses.push_back(use_of(field, Its, checked_reach(call, field, reach)));
  }

  class Bound {
   public:
    Bound(const DeclaredField& declared, Call<typename F::execution_space>& call)
        : m_declared(declared),
          m_name(call.name),
          m_reach(checked_reach(call.name, declared.field, declared.reach)),
          m_halo(declared.own_halo) {
      if constexpr (fetches) {
        if (m_halo == nullptr) {
          m_halo =
              &kept_halo<Operation>(call.exec, declared.field, ghosts_for(call.lattice, m_reach),
                                    static_cast<int>(call.exchanges.size()));
        }
        call.exchanges.push_back(&HaloInternals::exchange(*m_halo));
      }
    }

    void pack() const {
      if constexpr (fetches)
        HaloInternals::begin(m_name, *m_halo, m_declared.field, m_declared.operation);
    }

    template <bool Checked, bool WithGhosts>
    auto hand() const {
      using Raw = decltype(raw<WithGhosts>());
      if constexpr (!Checked) {
        return raw<WithGhosts>();
      } else if constexpr (fetches) {
        return NeighborAccessor<Raw>(raw<WithGhosts>(), m_reach, m_declared.field.components());
      } else if constexpr (Its == Role::read_border) {
        using Bordered = InteriorAccessor<Raw, Unchanged>;
        return NeighborAccessor<Bordered>({raw<WithGhosts>(), {}}, m_reach,
                                          m_declared.field.components());
      } else {
        constexpr bool writes = Its == Role::write || Its == Role::update;
        return SiteAccessor<Raw, Its != Role::write, writes>(raw<WithGhosts>());
      }
    }

   private:
    template <bool WithGhosts>
    auto raw() const {
      if constexpr (!fetches) {
        return stencil_accessor(m_declared.field);
      } else if constexpr (WithGhosts) {
        return HaloInternals::ghosted(*m_halo, m_declared.field);
      } else {
        return HaloInternals::interior(*m_halo, m_declared.field);
      }
    }

    const DeclaredField& m_declared;
    const char* m_name;
    HaloOptions m_reach;
    Halo<F, Operation>* m_halo;
  };
};

template <class Exec, class T>
class BoundTable : public NoGhosts {
 public:
  template <class Declared>
  BoundTable(const Declared& declared, Call<Exec>& call)
      : m_tables(call.tables), m_table{nullptr, static_cast<int>(declared.list.size()), {}} {
    const auto bytes = std::as_bytes(declared.list);
    if (bytes.size() <= sizeof m_table.short_list) {
      std::ranges::copy(bytes, m_table.short_list);
    } else {
      m_offset = call.tables.add(bytes, alignof(T));
    }
  }

  template <bool Checked, bool WithGhosts>
  Table<T> hand() const {
    Table<T> table = m_table;
    if (m_offset) table.long_list = reinterpret_cast<const T*>(m_tables.at(*m_offset));
    return table;
  }

 private:
  const Tables<Exec>& m_tables;
  Table<T> m_table;
  std::optional<std::size_t> m_offset;
};

template <class T>
struct DeclaredTable {
  using field_type = void;
  static constexpr bool fetches = false;

  std::span<const T> list;

  void describe(const char* /*call*/, std::vector<Use>& /*uses*/) const {}
};

template <class F, Role Its>
struct DeclaredList {
  using field_type = F;
  static constexpr bool fetches = false;

  std::span<const F> fields;

  const F* any_field() const { return fields.data(); }

  void describe(const char* call, std::vector<Use>& uses) const {
    require(!fields.empty(), call, ": a list has no fields; give it at least one");
    for (const F& field : fields) {
      require(field.options() == fields.front().options(), call,
              ": the fields of a list must have the same options");
      uses.push_back(use_of(field, Its));
    }
  }

  class Bound : public NoGhosts {
    using Exec = typename F::execution_space;
    using Pointer = typename F::stored_type*;

   public:
    Bound(const DeclaredList& declared, Call<Exec>& call)
        : m_first(declared.fields.front()),
          m_memories(DeclaredTable<Pointer>{memories_of(declared.fields)}, call) {}

    template <bool Checked, bool WithGhosts>
    auto hand() const {
      return AccessorList<typename F::raw_accessor_type, Its == Role::update>(
          m_first.raw_accessor(), m_memories.template hand<Checked, WithGhosts>());
    }

   private:
    static std::vector<Pointer> memories_of(std::span<const F> fields) {
      std::vector<Pointer> memories;
      memories.reserve(fields.size());
      for (const F& field : fields) memories.push_back(field.view().data());
      return memories;
    }

    const F& m_first;
    BoundTable<Exec, Pointer> m_memories;
  };
};

template <class Exec, class Declared>
struct BoundOf {
  static_assert(std::is_same_v<Exec, typename Declared::field_type::execution_space>,
                "quarkos: a loop runs on the execution space of its fields");
  using type = typename Declared::Bound;
};
template <class Exec, class T>
struct BoundOf<Exec, DeclaredTable<T>> {
  using type = BoundTable<Exec, T>;
};

}  // namespace quarkos::detail
