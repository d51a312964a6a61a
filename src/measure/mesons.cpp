#include <algorithm>
#include <span>

#include <quarkos/base/require.hpp>
#include <quarkos/field/copy.hpp>
#include <quarkos/gauge/seed.hpp>
#include <quarkos/kernel/sums.hpp>
#include <quarkos/measure/gauge_fixing.hpp>
#include <quarkos/measure/propagators.hpp>
#include <quarkos/measure/sources.hpp>
#include <quarkos/measure/spectrum.hpp>

namespace quarkos {
namespace {

using Exec = Kokkos::DefaultExecutionSpace;
using Links = LinkField<double>;
using Vectors = VectorField<double>;

/// More would share the links little better.
constexpr int components_in_a_solve = 12;

/// The axes of each sign that a channel is the mean of.
std::vector<Coords> signs_of(Channel channel) {
  switch (channel) {
    case Channel::pion5:
      return {{0, 0, 0, 0}};
    case Channel::pion05:
      return {{1, 1, 1, 1}};
    case Channel::rhoi:
      return {{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}};
    case Channel::rhoi0:
      return {{0, 1, 1, 0}, {1, 0, 1, 0}, {1, 1, 0, 0}};
  }
  return {};
}

/// Adds sign × Re a†b, for one component of each propagator.
struct Term {
  SiteSign sign;
  int of_a;
  int of_b;
};

struct Contract {
  template <class X, class Terms, class A, class B>
  KOKKOS_FUNCTION auto operator()(const X& x, const Terms& terms, const A& a, const B& b) const {
    typename X::Number sum(0);
    for (const Term& term : terms)
      sum = sum + term.sign(x) * inner(a(x, term.of_a), b(x, term.of_b)).re;
    return sum;
  }
};

/// The sources at one origin, as they lie among the components of a field. Three colours serve
/// every sign. A random vector is followed by a copy of itself for each sign but 1.
class SourceSet {
 public:
  SourceSet(const SpectrumOptions& options, const std::array<int, 4>& origin, Seed seed)
      : m_source(options.source),
        m_origin{origin[0], origin[1], origin[2], origin[3]},
        m_seed(seed) {
    for (const Channel channel : options.channels) {
      if (channel == Channel::pion5) continue;
      for (const Coords& axes : signs_of(channel)) m_signs.push_back(axes);
    }
  }

  int components() const { return is_random() ? static_cast<int>(m_signs.size()) : 3; }
  int time() const { return m_origin[3]; }

  void fill(const Exec& exec, const Vectors& field, int first) const {
    if (m_source == Source::point) return fill_point_source(exec, field, m_origin, first);
    if (m_source == Source::corner_wall) return fill_corner_wall(exec, field, m_origin, first);
    for (const Coords& axes : m_signs)
      fill_random_wall(exec, field, {m_origin, axes}, m_seed, first++);
  }

  std::vector<Term> terms(Channel channel, int first) const {
    std::vector<Term> terms;
    for (const Coords& axes : signs_of(channel)) {
      const SiteSign sign{m_origin, axes};
      const auto copy = static_cast<int>(std::ranges::find(m_signs, axes) - m_signs.begin());
      if (is_random()) terms.push_back({sign, first, first + copy});
      for (int c = first; !is_random() && c < first + 3; ++c) terms.push_back({sign, c, c});
    }
    return terms;
  }

 private:
  bool is_random() const { return m_source == Source::random_wall; }

  Source m_source;
  Coords m_origin;
  Seed m_seed;
  std::vector<Coords> m_signs{Coords{}};
};

void check(const SpectrumOptions& options, const Lattice& lattice) {
  const char* call = "meson_correlators";
  constexpr int max_sources = 1 << 16;
  require(!options.origins.empty() && !options.channels.empty() && options.vectors >= 1 &&
              std::ssize(options.origins) * options.vectors <= max_sources,
          call, ": it needs a channel, and from 1 to ", max_sources, " origins times vectors");
  require(options.vectors == 1 || options.source == Source::random_wall, call,
          ": only a random wall has several vectors");
  for (const auto& origin : options.origins) {
    for (int axis = 0; axis < 4; ++axis) {
      require(0 <= origin[axis] && origin[axis] < lattice.extents()[axis], call, ": an origin has ",
              "xyzt"[axis], " = ", origin[axis], ", but the extent is ", lattice.extents()[axis]);
    }
  }
}

Links in_gauge_for(const Exec& exec, const Links& links, const SpectrumOptions& options) {
  if (options.source != Source::corner_wall) return links;
  Links fixed(exec, links.lattice(), {.conventions = links.conventions()});
  copy(exec, fixed, links);
  fix_gauge(exec, fixed, {Gauge::coulomb, options.gauge_tolerance});
  return fixed;
}

/// Adds `weight` times the correlators of each set.
void add_correlators(const Exec& exec, std::vector<Correlator>& correlators, double weight,
                     std::span<const SourceSet> sets, const std::vector<Vectors>& solved) {
  for (auto& [channel, i, j, values] : correlators) {
    const double share = weight / static_cast<double>(signs_of(channel).size());
    int first = 0;
    for (const SourceSet& set : sets) {
      const std::vector<double> slices =
          sum_slices(exec, "quarkos::contract", solved[i].lattice(), Axis::t,
                     read(set.terms(channel, first)), read(solved[i]), read(solved[j]), Contract{});
      for (std::size_t t = 0; t < values.size(); ++t)
        values[t] += share * slices[(set.time() + t) % values.size()];
      first += set.components();
    }
  }
}

}  // namespace

std::vector<Correlator> meson_correlators(const Exec& exec, const Links& links,
                                          const std::vector<ValenceQuark>& quarks,
                                          const SpectrumOptions& options,
                                          const Deflation& deflation) {
  const Lattice& lattice = links.lattice();
  check(options, lattice);
  require(
      options.source != Source::corner_wall || std::holds_alternative<int>(deflation) ||
          gauge_violation(exec, links, Gauge::coulomb) <= options.gauge_tolerance,
      "meson_correlators: a corner wall fixes Coulomb gauge, which the modes are not in; fix the "
      "links before finding them, or give a count");
  Propagators propagators(exec, in_gauge_for(exec, links, options), quarks, deflation);

  const int times = lattice.extents()[3];
  std::vector<Correlator> correlators;
  for (const Channel channel : options.channels) {
    for (std::size_t i = 0; i < quarks.size(); ++i) {
      for (std::size_t j = i; j < quarks.size(); ++j)
        correlators.push_back({channel, i, j, std::vector<double>(times)});
    }
  }

  const bool is_random = options.source == Source::random_wall;
  const std::uint64_t seed = is_random ? seed_for(exec, links, options.seed) : 0;
  std::vector<SourceSet> sets;
  for (const auto& origin : options.origins) {
    for (int vector = 0; vector < options.vectors; ++vector)
      sets.emplace_back(options, origin, Seed(seed, sets.size()));
  }
  const double weight = (is_random ? times / static_cast<double>(lattice.volume()) : 1) /
                        static_cast<double>(sets.size());

  const int each = sets.front().components();
  for (std::span<const SourceSet> rest(sets); !rest.empty();) {
    const int count = std::clamp(components_in_a_solve / each, 1, static_cast<int>(rest.size()));
    const Vectors sources(exec, lattice, {.components = count * each});
    for (int k = 0; k < count; ++k) rest[k].fill(exec, sources, k * each);
    add_correlators(exec, correlators, weight, rest.first(count),
                    propagators.solve(sources, {options.tolerance, options.max_iterations}));
    rest = rest.subspan(count);
  }
  return correlators;
}

}  // namespace quarkos
