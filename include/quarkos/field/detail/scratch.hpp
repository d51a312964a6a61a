#pragma once

#include <optional>
#include <utility>

#include <quarkos/field/field.hpp>
#include <quarkos/runtime/detail/scratch.hpp>

namespace quarkos::detail {

/// For used `memory` that is about to be set, in the fold of `like`. Idle lanes are never set, but
/// take part in the arithmetic, and many processors are slow on the subnormal numbers left there.
template <class F, class View>
void clear_if_lanes_idle([[maybe_unused]] const typename F::execution_space& exec,
                         [[maybe_unused]] const View& memory, [[maybe_unused]] const F& like) {
  if constexpr (is_host<typename F::execution_space>) {
    const Fold& fold = FieldInternals::shape(like).fold;
    if (fold.parts.product() * fold.span.product() > like.lattice().local_volume())
      Kokkos::deep_copy(exec, memory, typename F::stored_type{});
  }
}

/// A plan's share in its context's scratch.
template <class Exec>
class Scratch {
 public:
  /// The memory of one call. Its values are unspecified.
  class Frame {
   public:
    Frame(const Scratch& plan, std::size_t bytes, std::size_t nested)
        : m_plan(plan), m_instance(plan.m_exec) {
      collectively(plan.m_lattice,
                   [&] { m_loan.emplace(*plan.m_arena, m_instance, bytes, nested); });
    }

    /// Calls must together take no more than the frame's size.
    template <class T>
    T* take(std::size_t count) {
      std::byte* start = m_loan->data() + std::exchange(m_taken, m_taken + size_of<T>(count));
      return reinterpret_cast<T*>(start);
    }

    template <class F>
    F field(const FieldOptions& options) {
      const auto memory = take_view<F>(F::required_size(m_plan.m_lattice, options));
      F taken(memory, m_plan.m_lattice, options);
      clear_if_lanes_idle(m_plan.m_exec, memory, taken);
      return taken;
    }

    /// For values of a shape that no field has, but in the fold of `like`.
    template <class F>
    typename F::stored_type* take_like(const F& like, std::size_t count) {
      const auto memory = take_view<F>(count);
      clear_if_lanes_idle(m_plan.m_exec, memory, like);
      return memory.data();
    }

   private:
    template <class F>
    typename F::memory_type take_view(std::size_t count) {
      return typename F::memory_type(take<typename F::stored_type>(count), count);
    }

    const Scratch& m_plan;
    InstanceOf<Exec> m_instance;
    std::optional<Arena::Loan> m_loan;
    std::size_t m_taken = 0;
  };

  Scratch(const Exec& exec, const Lattice& lattice)
      : m_exec(exec),
        m_lattice(lattice),
        m_arena(lattice.context()->arena(instance_number(exec))) {}

  template <class T>
  static std::size_t size_of(std::size_t count) {
    return divide_up(count * sizeof(T), Arena::alignment) * Arena::alignment;
  }
  template <class F>
  std::size_t size_of_field(const FieldOptions& options) const {
    return size_of<typename F::stored_type>(F::required_size(m_lattice, options));
  }

  /// `nested` is what other plans will borrow meanwhile. Collective, so that all ranks throw if one
  /// has no room.
  Frame lend(std::size_t bytes, std::size_t nested = 0) const { return {*this, bytes, nested}; }

 private:
  Exec m_exec;
  Lattice m_lattice;
  std::shared_ptr<Arena> m_arena;
};

}  // namespace quarkos::detail
