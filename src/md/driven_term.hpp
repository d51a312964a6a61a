#pragma once

#include <cmath>
#include <functional>
#include <memory>
#include <optional>
#include <type_traits>
#include <utility>

#include <quarkos/field/copy.hpp>
#include <quarkos/field/detail/scratch.hpp>
#include <quarkos/kernel/field_algebra.hpp>
#include <quarkos/kernel/reduce.hpp>
#include <quarkos/md/term.hpp>

namespace quarkos::detail {

/// The root of the mean of −tr P² over the links.
template <class Momentum>
double size_of_force(const typename Momentum::execution_space& exec, const Momentum& force) {
  return std::sqrt(norm2(exec, force) / static_cast<double>(4 * force.lattice().volume()));
}

/// A term of either precision, as a trajectory in double drives it. Its force is a function of the
/// links alone, however it rounds, so the trajectory keeps its volume and stays reversible.
template <class Real, class Space>
class DrivenTerm : public ActionTerm<double, Space> {
  using Links = LinkField<double, Space>;
  using Momentum = MomentumField<double, Space>;
  using Rounded = LinkField<Real, Space>;
  using Kick = MomentumField<Real, Space>;
  static constexpr bool in_double = std::is_same_v<Real, double>;

 public:
  DrivenTerm(const ExecutionSpace<Space>& exec, const Lattice& lattice,
             std::shared_ptr<ActionTerm<Real, Space>> term, std::function<void()> watch)
      : m_exec(exec),
        m_scratch(exec, lattice),
        m_term(std::move(term)),
        m_watch(std::move(watch)) {}

  void refresh(const Links& links, std::uint64_t seed) override {
    if (m_watch) m_watch();
    m_first_force.reset();
    if constexpr (in_double) {
      m_term->refresh(links, seed);
    } else {
      auto frame = m_scratch.lend(rounded_bytes());
      m_term->refresh_in_double(links, rounded(frame, links), seed);
    }
  }

  std::optional<double> refreshed_action() const override { return m_term->refreshed_action(); }

  double action(const Links& links) override {
    if (m_watch) m_watch();
    if constexpr (in_double) {
      return m_term->action(links);
    } else {
      auto frame = m_scratch.lend(rounded_bytes());
      return m_term->action_in_double(links, rounded(frame, links));
    }
  }

  void add_force(const Momentum& momentum, const Links& links, double step) override {
    if (m_watch) m_watch();
    if constexpr (in_double) {
      if (m_first_force) return m_term->add_force(momentum, links, step);
    }
    auto frame = m_scratch.lend(rounded_bytes() + m_scratch.template size_of_field<Kick>({}));
    const auto kick = frame.template field<Kick>({});
    Kokkos::deep_copy(m_exec, kick.view(), 0);
    m_term->add_force(kick, rounded(frame, links), step);
    axpy(m_exec, momentum, 1, kick);
    if (!m_first_force) m_first_force = size_of_force(m_exec, kick) / std::fabs(step);
  }

  /// Since the last refresh.
  double first_force() const { return m_first_force.value_or(0); }

 private:
  std::size_t rounded_bytes() const {
    return in_double ? 0 : m_scratch.template size_of_field<Rounded>({});
  }

  Rounded rounded([[maybe_unused]] typename Scratch<ExecutionSpace<Space>>::Frame& frame,
                  const Links& links) const {
    if constexpr (in_double) {
      return links;
    } else {
      auto result = frame.template field<Rounded>({});
      copy(m_exec, result, links);
      return result;
    }
  }

  ExecutionSpace<Space> m_exec;
  Scratch<ExecutionSpace<Space>> m_scratch;
  std::shared_ptr<ActionTerm<Real, Space>> m_term;
  std::function<void()> m_watch;
  std::optional<double> m_first_force;
};

}  // namespace quarkos::detail
