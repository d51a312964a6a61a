#pragma once

#include <algorithm>
#include <cstddef>
#include <span>

#include "solver/basis.hpp"
#include "solver/problem.hpp"
#include "solver/recurrence.hpp"
#include "solver/shelf.hpp"

namespace quarkos::detail {

/// The vectors of the leaders that go through the operator together, each in the slot of its place
/// in their list.
///
/// The residuals r and the directions p last. The rest of the memory holds the images and the
/// corrections while it iterates, and fields in the full precision during an update.
template <class High, class Low>
class Batch {
  using Exec = typename High::execution_space;
  using Real = typename Low::real_type;

 public:
  /// Half precision would lose a correction's small steps.
  using Plain = Field<typename Low::kind_type, Real, Exec>;

  /// A field for each shift that follows, with a slot for each source.
  struct FollowerFields {
    std::vector<Plain> directions = {};
    std::vector<Plain> corrections = {};
    /// Whether the corrections are the solutions themselves, which are not scaled.
    bool are_solutions = false;
  };

  static std::size_t bytes(const Problem<High, Low>& problem, int width) {
    const Lattice& lattice = problem.b.lattice();
    const FieldOptions shape = problem.shape(width);
    const std::size_t low = Shelf<Exec>::template bytes<Low>(lattice, shape);
    const std::size_t iterating = (problem.sloppy_matrix.built_in ? 2 : 1) * low +
                                  Shelf<Exec>::template bytes<Plain>(lattice, shape);
    const std::size_t updating =
        (problem.matrix.built_in ? 3 : 2) * Shelf<Exec>::template bytes<High>(lattice, shape);
    return 2 * low + std::max(iterating, updating);
  }

  Batch(const Exec& exec, const Problem<High, Low>& problem, int width, std::span<std::byte> memory)
      : m_exec(exec),
        m_problem(problem),
        m_slots(problem.slots()),
        m_width(width),
        m_rest(exec, problem.b.lattice(), memory),
        m_r(m_rest.template zeros<Low>(shape())),
        m_p(m_rest.template zeros<Low>(shape())) {}

  int width() const { return m_width; }
  const Low& residuals() const { return m_r; }

  /// Applies the operator, and advances and moves the leaders. Collective.
  ///
  /// Nothing waits for their followers, so those move during the next sum, when a GPU would
  /// otherwise be idle. Where its kernels can read that sum, the leaders do not wait for the host
  /// either.
  void take_step(std::vector<Leader>& leaders, const FollowerFields& followers) {
    if (!m_moving) {
      Shelf<Exec> shelf = m_rest;
      m_moving = {shelf.output_for(m_problem.sloppy_matrix, shape()),
                  shelf.template zeros<Plain>(shape()),
                  shelf.spare_for(m_problem.sloppy_matrix, shape())};
    }
    m_problem.sloppy_matrix.apply(m_moving->q, m_p, m_moving->spare);

    bool have_moved = false;
    const auto meanwhile = [&](const double* products) {
      have_moved = products != nullptr;
      move(leaders, /*lead=*/have_moved, products);
    };
    const auto count = static_cast<int>(leaders.size());
    const auto products = totals_of<false>(
        m_exec, loop("quarkos::solver::products", count, 10, 3 * record_bytes<Low>), domain(count),
        {.by_index = true}, meanwhile, read(m_p), read(m_moving->q), read(m_r),
        FindProducts{m_slots});
    for (int slot = 0; slot < count; ++slot)
      leaders[slot].advance(Products::at(products[slot].data()));
    if (!have_moved) move(leaders, /*lead=*/true);

    m_following.fields = &followers;
    for (const Leader& leader : leaders) {
      const double scale = followers.are_solutions ? leader.system().scale : 1;
      for (const Follower& follower : leader.followers())
        m_following.steps.push_back(RoundedStep<Real>::of(follower.step, scale));
    }
  }

  /// To the leaders' solutions, once their followers have caught up.
  void add_corrections(const std::vector<Leader>& leaders) {
    move(leaders, /*lead=*/false);
    for (int slot = 0; m_moving && slot < std::ssize(leaders); ++slot) {
      const System& system = leaders[slot].system();
      combine(m_exec, m_slots, 1, solution_of(system), system.source, 1 / system.scale, m_moving->y,
              slot);
    }
    m_moving.reset();
  }

  /// Adds the corrections, and replaces r by the true residuals. Gives the squares of those and of
  /// their change. Collective.
  std::vector<std::array<double, 2>> replace_residuals(const std::vector<Leader>& leaders,
                                                       bool solutions_are_zero) {
    const auto count = static_cast<int>(leaders.size());
    add_corrections(leaders);
    Shelf<Exec> shelf = m_rest;
    const auto x = solutions_are_zero || count < m_width ? shelf.template zeros<High>(shape())
                                                         : shelf.template unset<High>(shape());
    const auto image = solutions_are_zero ? x : shelf.output_for(m_problem.matrix, shape());
    std::vector<Equation> equations;
    for (int slot = 0; slot < count; ++slot) {
      const System& system = leaders[slot].system();
      equations.push_back({system.shift, system.scale, system.source});
      if (!solutions_are_zero)
        combine(m_exec, m_slots, 0, x, slot, 1, solution_of(system), system.source);
    }
    if (!solutions_are_zero)
      m_problem.matrix.apply(image, x, shelf.spare_for(m_problem.matrix, shape()));
    return sum_each(
        m_exec,
        loop("quarkos::solver::residual", count, 9, 3 * record_bytes<High> + 2 * record_bytes<Low>),
        domain(count), read(equations), read(m_problem.b), read(image), read(x), update(m_r),
        ReplaceResidual{m_slots});
  }

  /// After an update: adds V (Λ + shift)⁻¹ V† r to the solutions of the leaders in these slots, and
  /// of their followers if those are `starting`. Collective.
  template <class F>
  void add_low_solutions(const Modes<F>& modes, const std::vector<Leader>& leaders,
                         const std::vector<int>& slots, bool starting) const {
    const auto block = Shelf<Exec>(m_rest).template zeros<F>(shape());
    const auto count = static_cast<int>(slots.size());
    for (int i = 0; i < count; ++i) combine(m_exec, m_slots, 0, block, i, 1, m_r, slots[i]);
    const Basis<F> basis{m_exec, modes.vectors, m_slots};
    const Span all{0, static_cast<int>(modes.eigenvalues.size())};
    const Dense overlaps = basis.overlaps(all, block, count);

    const auto add_to = [&](const auto& system_of) {
      Dense coefficients = overlaps;
      for (int i = 0; i < count; ++i) {
        for (int mode = 0; mode < all.end; ++mode) {
          const double shifted = modes.eigenvalues[mode] + system_of(leaders[slots[i]]).shift;
          coefficients(mode, i) *= shifted > DBL_EPSILON * modes.operator_norm ? 1 / shifted : 0;
        }
      }
      basis.expand(block, all, coefficients);
      for (int i = 0; i < count; ++i) {
        const System& system = system_of(leaders[slots[i]]);
        combine(m_exec, m_slots, 1, solution_of(system), system.source, 1 / system.scale, block, i);
      }
    };
    add_to([](const Leader& leader) { return leader.system(); });
    for (std::size_t k = 0; starting && k < leaders.front().followers().size(); ++k)
      add_to([k](const Leader& leader) { return *leader.followers()[k].system; });
  }

  /// p = r
  void restart(int slot) const { combine(m_exec, m_slots, 0, m_p, slot, 1, m_r, slot); }

  /// After an update: moves these slots to the front of fields of that width.
  void keep(const std::vector<int>& slots, int width) {
    m_width = width;
    for (Low* field : {&m_r, &m_p}) {
      const auto kept = Shelf<Exec>(m_rest).template zeros<Low>(shape());
      for (int to = 0; to < std::ssize(slots); ++to)
        combine(m_exec, m_slots, 0, kept, to, 1, *field, slots[to]);
      *field = Low(typename Low::memory_type(field->view().data(), kept.view().size()),
                   kept.lattice(), shape());
      Kokkos::deep_copy(m_exec, field->view(), kept.view());
    }
  }

 private:
  struct Moving {
    Low q;
    Plain y;
    typename Low::memory_type spare;
  };

  /// The steps that the followers have yet to take.
  struct Following {
    const FollowerFields* fields = nullptr;
    std::vector<RoundedStep<Real>> steps;
  };

  /// The followers catch up. If asked to `lead`, the leaders take their steps in the same pass, or
  /// those that the kernel finds from `products`.
  void move(const std::vector<Leader>& leaders, bool lead, const double* products = nullptr) {
    const auto following =
        std::ssize(m_following.steps) -
        std::ranges::count(m_following.steps, Real{0}, &RoundedStep<Real>::length);
    if (following == 0 && !lead) return m_following.steps.clear();

    std::vector<LeaderStep<Real>> steps;
    steps.reserve(leaders.size());
    for (const Leader& leader : leaders) {
      steps.push_back({lead && !leader.rests(), leader.system().source, leader.system().shift});
      if (lead && products == nullptr) steps.back().take(leader.step());
    }
    const auto count = static_cast<int>(leaders.size());
    const double each = static_cast<double>(following) / count;
    const auto run = [&](const auto&... followers) {
      const double of_leader =
          lead ? 5 * record_bytes<Low> + 2 * record_bytes<Plain> : record_bytes<Low>;
      for_each_site(m_exec,
                    loop(lead ? "quarkos::solver::step" : "quarkos::solver::follow", count,
                         (lead ? 9 : 0) + 5 * each, of_leader + 4 * each * record_bytes<Plain>),
                    domain(count * m_slots.size), read(steps), update(m_r), read(m_moving->q),
                    update(m_p), update(m_moving->y), followers...,
                    MoveVectors<Real>{m_slots, products});
    };
    if (following > 0) {
      run(read(m_following.steps), update(m_following.fields->directions),
          update(m_following.fields->corrections));
    } else {
      run();
    }
    m_following.steps.clear();
  }

  FieldOptions shape() const { return m_problem.shape(m_width); }
  const High& solution_of(const System& system) const {
    return m_problem.systems[system.solution].x;
  }
  Domain<true> domain(int count) const { return all_indices(m_r.lattice(), count, m_slots.parity); }
  Loop loop(const char* name, int count, double flops_per_real, double bytes) const {
    return vector_loop<Low>(name, count * m_slots.size, flops_per_real, bytes);
  }

  const Exec& m_exec;
  const Problem<High, Low>& m_problem;
  Slots m_slots;
  int m_width;
  Shelf<Exec> m_rest;
  Low m_r;
  Low m_p;
  std::optional<Moving> m_moving;
  Following m_following;
};

}  // namespace quarkos::detail
