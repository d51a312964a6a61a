#pragma once

/// \file
/// The one conjugate-gradient iteration, for any operator and any number of sources and shifts.
///
/// It runs on `Low` fields and collects corrections. A reliable update adds those to the solutions
/// and replaces the residuals by the true ones, keeping the directions. First each source's least
/// shift leads, and the others follow. Then the rest lead in small groups, which finds their true
/// residuals and iterates on where rounding has left one too large.
///
/// With modes, each update also solves for the residuals' parts along them.

#include <limits>
#include <span>

#include "solver/attempt.hpp"
#include "solver/batch.hpp"
#include "solver/deflation.hpp"

namespace quarkos::detail {

/// The next of 1, 2, 3, 6, 12, 24 and so on. Each width has its own halos and tuning.
inline int width_for(int leaders) {
  int width = 3;
  while (width < leaders) width *= 2;
  return leaders < 3 ? leaders : width;
}

template <class High, class Low>
class Iteration {
  using Exec = typename High::execution_space;
  using Vectors = Batch<High, Low>;
  using Plain = typename Vectors::Plain;

 public:
  Iteration(const Exec& exec, Attempt& attempt, const Problem<High, Low>& problem)
      : m_exec(exec), m_attempt(attempt), m_problem(problem) {
    for (int k = 0; k < shifts(); ++k) {
      for (int source = 0; source < sources(); ++source) {
        const double norm = problem.references[source];
        const double scale = scale_for(norm, std::numeric_limits<typename High::real_type>::max());
        m_systems.push_back({k, source, problem.systems[k].shift, scale,
                             norm == 0 ? 1 : norm * scale, *problem.systems[k].tolerance});
      }
    }
    for (System& system : m_systems) m_by_shift.push_back(&system);
    std::ranges::stable_sort(m_by_shift, {}, &System::shift);
  }

  /// Gives the true relative residuals, of each source of each system in turn.
  std::vector<double> run(const Scratch<Exec>& scratch) {
    if (m_problem.modes) {
      const auto misfit = misfit_of(m_attempt.call(), m_exec, m_problem.b.lattice(),
                                    m_problem.matrix, m_problem.shape(1), *m_problem.modes);
      if (misfit) fail(*misfit);
    }
    const std::size_t of_leaders = Vectors::bytes(m_problem, sources());
    const std::size_t of_followers =
        (shifts() - 1) * (follows_in_place() ? 1 : 2) *
        Shelf<Exec>::template bytes<Plain>(m_problem.b.lattice(), m_problem.shape(sources()));
    const std::size_t bytes =
        std::max(of_leaders + of_followers, Vectors::bytes(m_problem, group_size()));
    auto frame = scratch.lend(bytes);
    const std::span memory(frame.template take<std::byte>(bytes), bytes);

    lead_least_shift(memory.first(of_leaders),
                     Shelf<Exec>(m_exec, m_problem.b.lattice(), memory.subspan(of_leaders)));
    lead_the_rest(memory);
    std::vector<double> residuals(m_systems.size());
    std::ranges::transform(m_systems, residuals.begin(), &System::residual);
    return residuals;
  }

 private:
  int shifts() const { return static_cast<int>(m_problem.systems.size()); }
  int sources() const { return m_problem.sources(); }
  const High& solution_of(int rank_of_shift) const {
    return m_problem.systems[m_by_shift[rank_of_shift * sources()]->solution].x;
  }

  /// More would share the links a little better, for much more memory.
  int group_size() const {
    if (m_problem.packing().is_one_source()) return 1;
    const bool mixed = m_problem.sloppy_matrix.accuracy > m_problem.matrix.accuracy;
    return std::max(sources(), std::min(mixed ? 6 : 3, shifts() * sources()));
  }

  bool follows_in_place() const {
    return std::is_same_v<High, Plain> &&
           std::ranges::all_of(m_problem.systems, [&](const Shifted<High>& system) {
             return system.x.options() == solution_of(0).options();
           });
  }

  Leader leader_for(System& system, std::vector<Follower> followers = {}) const {
    const double accuracy = m_problem.sloppy_matrix.accuracy;
    return {system, std::move(followers), accuracy, accuracy_of<typename Low::real_type>,
            m_problem.modes ? fall_between_deflations(numbers_of(*m_problem.modes), accuracy) : 0};
  }

  void lead_least_shift(std::span<std::byte> memory, Shelf<Exec> shelf) {
    std::vector<Leader> leaders;
    for (int source = 0; source < sources(); ++source) {
      std::vector<Follower> followers;
      for (int k = 1; k < shifts(); ++k)
        followers.push_back(
            {m_by_shift[k * sources() + source], !m_attempt.options().drop_converged_shifts});
      leaders.push_back(leader_for(*m_by_shift[source], std::move(followers)));
    }
    Vectors batch(m_exec, m_problem, sources(), memory);
    replace_residuals(batch, leaders, m_problem.starts_from_zero);

    const FieldOptions shape = m_problem.shape(sources());
    typename Vectors::FollowerFields followers{.are_solutions = follows_in_place()};
    for (int k = 1; k < shifts(); ++k) {
      combine(m_exec, 0, followers.directions.emplace_back(shelf.template unset<Plain>(shape)), 1,
              batch.residuals());
      if (!followers.are_solutions) {
        followers.corrections.push_back(shelf.template zeros<Plain>(shape));
      } else if constexpr (std::is_same_v<High, Plain>) {
        followers.corrections.push_back(solution_of(k));
      }
    }
    iterate(batch, leaders, followers);

    for (int k = 1; k < shifts() && !followers.are_solutions; ++k) {
      for (int source = 0; source < sources(); ++source) {
        combine(m_exec, m_problem.slots(), 1, solution_of(k), source, 1 / m_systems[source].scale,
                followers.corrections[k - 1], source);
      }
    }
  }

  void lead_the_rest(std::span<std::byte> memory) {
    std::erase_if(m_by_shift, [](const System* system) { return system->settled; });
    const int shared_iterations = m_attempt.iterations();
    for (std::span<System*> rest(m_by_shift); !rest.empty();) {
      const int count = std::min(group_size(), static_cast<int>(rest.size()));
      std::vector<Leader> leaders;
      for (System* system : rest.first(count)) leaders.push_back(leader_for(*system));
      rest = rest.subspan(count);
      m_attempt.turn_to_others(shared_iterations);
      Vectors batch(m_exec, m_problem, std::min(width_for(count), group_size()), memory);
      replace_residuals(batch, leaders, false);
      iterate(batch, leaders, {});
    }
  }

  /// Until all leaders have settled, or have handed over to the groups.
  void iterate(Vectors& batch, std::vector<Leader>& leaders,
               const typename Vectors::FollowerFields& followers) {
    for (drop_settled(batch, leaders); !leaders.empty(); drop_settled(batch, leaders)) {
      do {
        take_step(batch, leaders, followers);
      } while (!update_is_due(batch, leaders) && !hands_over(leaders));
      m_attempt.count_reliable_update();
      if (hands_over(leaders)) return batch.add_corrections(leaders);
      replace_residuals(batch, leaders, false);
    }
  }

  void take_step(Vectors& batch, std::vector<Leader>& leaders,
                 const typename Vectors::FollowerFields& followers) {
    batch.take_step(leaders, followers);
    double worst = 0;
    for (const Leader& leader : leaders) worst = std::max(worst, leader.relative_estimate());
    m_attempt.count_iteration(worst);
  }

  /// Leaders that rest wait for the others, unless those could go on in narrower fields.
  bool update_is_due(const Vectors& batch, const std::vector<Leader>& leaders) const {
    const auto moving = std::ssize(leaders) - std::ranges::count_if(leaders, &Leader::rests);
    return width_for(static_cast<int>(moving)) < batch.width() || !m_attempt.may_iterate() ||
           std::ranges::any_of(leaders, &Leader::needs_update);
  }

  /// Few leaders use the operator poorly, so they join their followers in the groups.
  static bool hands_over(const std::vector<Leader>& leaders) {
    return leaders.size() < 3 && std::ranges::all_of(leaders, &Leader::is_deserted);
  }

  void replace_residuals(Vectors& batch, std::vector<Leader>& leaders, bool solutions_are_zero) {
    auto squares = batch.replace_residuals(leaders, solutions_are_zero);
    if (m_problem.modes) deflate(batch, leaders, squares, solutions_are_zero);
    for (int slot = 0; slot < std::ssize(leaders); ++slot) {
      Leader& leader = leaders[slot];
      const bool restarts = leader.take_true_residual(squares[slot][0], squares[slot][1]);
      if (const auto failure = leader.failure()) m_attempt.give_up(*failure);
      if (!leader.system().settled && !m_attempt.may_iterate()) {
        m_attempt.give_up(NotConverged::Cause::iteration_limit);
        leader.system().settled = true;
      }
      if (restarts && !leader.system().settled) batch.restart(slot);
    }
  }

  /// Modes need not be exact, so the residuals are then found anew.
  void deflate(Vectors& batch, const std::vector<Leader>& leaders,
               std::vector<std::array<double, 2>>& squares, bool starting) {
    std::vector<int> unsolved;
    for (int slot = 0; slot < std::ssize(leaders); ++slot) {
      if (std::sqrt(squares[slot][0]) > leaders[slot].system().target()) unsolved.push_back(slot);
    }
    if (unsolved.empty()) return;
    std::visit(
        [&](const auto& modes) { batch.add_low_solutions(modes, leaders, unsolved, starting); },
        *m_problem.modes);
    const auto after = batch.replace_residuals(leaders, false);
    for (const int slot : unsolved) squares[slot][0] = after[slot][0];
  }

  static void drop_settled(Vectors& batch, std::vector<Leader>& leaders) {
    std::vector<int> kept;
    for (int slot = 0; slot < std::ssize(leaders); ++slot) {
      if (!leaders[slot].system().settled) kept.push_back(slot);
    }
    const int width = std::min(width_for(static_cast<int>(kept.size())), batch.width());
    if (!kept.empty() && kept.size() < leaders.size()) batch.keep(kept, width);
    std::erase_if(leaders, [](const Leader& leader) { return leader.system().settled; });
  }

  const Exec& m_exec;
  Attempt& m_attempt;
  const Problem<High, Low>& m_problem;
  std::vector<System> m_systems;
  /// Each shift's sources together, the least shift first.
  std::vector<System*> m_by_shift;
};

}  // namespace quarkos::detail
