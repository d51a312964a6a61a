#pragma once

/// \file
/// The bytes that a command holds on a rank at its peak, in the memory that fields live in.
///
/// They count fields and the large halos. Small tables, the buffer for files, and the copies that
/// the tuner can do without are left out, so a job that fits is never refused.

#include <algorithm>
#include <set>
#include <type_traits>

#include <quarkos/field/field.hpp>

#include <quarkos/md/ensemble.hpp>

#include "iteration_precision.hpp"

namespace quarkos::cli {

/// The bytes of the library's fields and plans in one precision.
template <class Format>
struct Sizes {
  const Lattice& lattice;

  template <class Kind>
  double field(const FieldOptions& options = {}) const {
    using F = Field<Kind, Format>;
    return static_cast<double>(F::required_size(lattice, options) *
                               sizeof(typename F::stored_type));
  }

  double links(int border = 0) const {
    return field<kind::Links>({.border = lattice.border(border)});
  }
  double momenta() const { return field<kind::Momenta>(); }
  double vector(Parity parity = Parity::both) const {
    return field<kind::Vectors>({.parity = parity});
  }

  /// The inbox for ghosts of `reals` numbers each. An outbox can be the neighbour's inbox.
  double halo(double ghosts, int reals) const {
    const int boxes = on_host && lattice.transport() != Transport::peer ? 2 : 1;
    return boxes * ghosts * reals * sizeof(typename LinkField<Format>::stored_type);
  }

  /// The sites of one layer on each axis that is split.
  double faces() const {
    double sites = 0;
    for (int axis = 0; axis < 4; ++axis) {
      sites += lattice.border(1)[axis] * static_cast<double>(lattice.local_volume()) /
               lattice.local_extents()[axis];
    }
    return sites;
  }

  double border_halo(int depth = 2) const {
    const Box local = lattice.geometry().local_box();
    return halo(static_cast<double>(local.grown(lattice.border(depth)).volume() - local.volume()),
                72);
  }

  /// U, V and W, and sums of paths: 3 matrices a site, or on a host as few as 12 on one slice.
  double hisq(std::size_t epsilons) const {
    return 2 * links(2) + border_halo() + (1 + 2 * epsilons) * links() + path_sums();
  }
  double path_sums() const {
    const Coords& extents = lattice.local_extents();
    const int shortest = std::min({extents[0], extents[1], extents[2], extents[3]});
    return (on_host ? std::min(0.75, 3.0 / shortest) : 0.75) * links();
  }

  /// What Hisq adds at its first force. Vectors that need ghosts are copied to where the sums of
  /// paths go later.
  double hisq_force(int vectors) const {
    if (faces() == 0) return 3 * links(2);
    const double copies = vectors * field<kind::Vectors>({.border = lattice.border(3)});
    // The outer products of three hops and, unless the border's halo serves them, of one.
    const double halos = halo(2 * faces(), 18) + (on_host ? halo(2 * faces(), 72) : 0);
    return 3 * links(2) + std::max(copies - path_sums(), 0.0) + halos +
           vectors * halo(3 * faces(), 6);
  }

  /// An operator's copy, which a host keeps for both senses.
  double operator_links(int hops) const {
    return (on_host ? 2 * links() : links(hops)) + halo(hops * faces(), 18);
  }
  double dslash() const {
    // A host's links in Half share one scale, and so have 18 numbers for 20.
    const double share = on_host && std::is_same_v<Format, Half> ? 0.9 : 1;
    return share * (operator_links(1) + operator_links(3));
  }
};

/// While links in double become a StaggeredDslash.
template <class Format>
double making_dslash(const Lattice& lattice) {
  const Sizes<double> wide{lattice};
  return wide.hisq(1) + std::max(wide.links(), Sizes<Format>{lattice}.dslash());
}

/// For a command that only reads or writes links, in these formats.
template <class Real>
double bytes_needed(const std::vector<FileFormat>& formats, const Lattice& lattice) {
  // openQCD's links are put in order in a second field.
  return (std::ranges::count(formats, FileFormat::openqcd) > 0 ? 2 : 1) *
         Sizes<Real>{lattice}.links();
}

template <class Real>
double bytes_needed(const Smear& /*smear*/, const Lattice& lattice) {
  return Sizes<Real>{lattice}.links() + Sizes<Real>{lattice}.hisq(1);
}

template <class Real>
double bytes_needed(const Force& force, const Lattice& lattice) {
  const Sizes<Real> own{lattice};
  const Sizes<double> wide{lattice};
  const auto count = static_cast<int>(force.residues.size());
  const std::size_t epsilons =
      std::set(force.naik_epsilons.begin(), force.naik_epsilons.end()).size();

  const double inputs = own.links() + count * own.vector();
  const double reading = force.vectors ? own.links() + count * wide.vector() : 0;
  const double computing = inputs + own.momenta() + own.hisq(epsilons) + own.hisq_force(count);
  if (!force.check) return std::max(reading, computing);

  const double wide_inputs =
      std::is_same_v<Real, double> ? 0 : wide.links() + count * wide.vector();
  const double second_force =
      inputs + wide.momenta() + own.momenta() + own.hisq(0) + own.hisq_force(count);
  const double difference = inputs + wide_inputs + 3 * wide.momenta() + wide.hisq(epsilons) +
                            wide.links() + wide.dslash();
  return std::max({computing, second_force, difference});
}

template <class Real>
double bytes_needed(const GaugeForce& force, const Lattice& lattice) {
  const Sizes<Real> own{lattice};
  const auto extended = [&](int depth) { return own.faces() > 0 ? own.links(depth) : 0; };
  // On the even sites, 48 derivatives of 8 reals, and on a GPU also 24 plaquettes.
  const double loops =
      own.template field<kind::Reals>(
          {.border = lattice.border(1), .parity = Parity::even, .components = 48 * 8}) +
      (on_host ? 0
               : own.template field<kind::Matrices>({.parity = Parity::even, .components = 24}));
  const bool has_long_loops = force.beta != 0 && (force.weights[1] != 0 || force.weights[2] != 0);
  const double halos = own.border_halo(1) + own.border_halo(2) +
                       (has_long_loops ? own.halo(own.faces(), 12 * 8) : 0);
  const double for_force = extended(1) + (has_long_loops ? loops : 0);
  const double for_action = extended(2) + own.template field<kind::Reals>({.components = 3});
  return own.links() + own.momenta() + halos + std::max(for_force, for_action);
}

template <class Kind, class Format>
double for_apply(const Lattice& lattice, int components) {
  const Sizes<Format> own{lattice};
  const Sizes<double> wide{lattice};
  constexpr bool staggered = std::is_same_v<Kind, kind::Vectors>;
  const double array = own.template field<Kind>({.components = components});
  const double matrix = staggered ? own.dslash() : own.operator_links(1);
  const double making =
      staggered ? making_dslash<Format>(lattice) : wide.links() + std::max(wide.links(), matrix);
  const double ghosts =
      own.halo((staggered ? 6 : 2) * own.faces(), (staggered ? 6 : 12) * components);
  const double converting = wide.field<Kind>({.components = components});
  return array + std::max({making, matrix + array + ghosts, converting});
}

template <class Format>
double bytes_needed(const Apply& apply, const Lattice& lattice, int components) {
  return apply.name == "hisq" ? for_apply<kind::Vectors, Format>(lattice, components)
                              : for_apply<kind::Spinors, Format>(lattice, components);
}

/// The subspace and three blocks in double, and five blocks in single.
inline double finding_modes(int count, const Lattice& lattice) {
  constexpr int block = EigenOptions::block;
  const double vectors = static_cast<double>(EigenOptions{count}.subspace()) + 3 * block;
  return vectors * Sizes<double>{lattice}.vector(Parity::even) +
         5 * block * Sizes<float>{lattice}.vector(Parity::even);
}

inline double single_modes(int count, const Lattice& lattice) {
  return count * Sizes<float>{lattice}.vector(Parity::even);
}

/// Until they are there in single precision.
inline double getting_modes(const Deflate& deflate, const Lattice& lattice) {
  const double kept = single_modes(deflate.count, lattice);
  if (deflate.file || deflate.count == 0) return kept;
  return std::max(finding_modes(deflate.count, lattice),
                  kept + deflate.count * Sizes<double>{lattice}.vector(Parity::even));
}

/// The smeared links, and the two operators of an eigensolver.
inline double operators_for_modes(const Lattice& lattice) {
  const Sizes<double> wide{lattice};
  return wide.hisq(1) + wide.dslash() + Sizes<Half>{lattice}.dslash();
}

inline double bytes_needed(const Eigenpairs& eigen, const Lattice& lattice) {
  return Sizes<double>{lattice}.links() + operators_for_modes(lattice) +
         finding_modes(eigen.options.count, lattice);
}

/// The solver's own vectors are those of docs/solvers.md.
template <class Real>
double bytes_needed(const Solve& solve, const Lattice& lattice, int sources,
                    const Deflate& deflate = {}) {
  constexpr bool single = std::is_same_v<Real, float>;
  const Precision iteration = iteration_precision(solve, single);
  const Sizes<Real> own{lattice};
  const Sizes<double> wide{lattice};
  const double vector = own.vector(Parity::even);
  const double low =
      iteration == Precision::float64 ? vector : Sizes<float>{lattice}.vector(Parity::even);
  const double operators =
      own.dslash() + (iteration == Precision::half ? Sizes<Half>{lattice}.dslash()
                      : low < vector               ? Sizes<float>{lattice}.dslash()
                                                   : 0);
  const auto masses = static_cast<double>(solve.masses.size());
  const double followers = (masses - 1) * (low == vector ? low : 2 * low);
  const double solving = operators + sources * ((masses + 3) * vector + 2 * low + followers);
  const double finding = deflate.count > 0 && !deflate.file
                             ? operators_for_modes(lattice) + getting_modes(deflate, lattice)
                             : 0;
  return sources * vector +
         std::max(finding, single_modes(deflate.count, lattice) +
                               std::max(wide.hisq(1) + std::max(wide.links(), operators), solving));
}

/// The fields that last, and the least that scratch can be.
inline double bytes_needed(const Ensemble& ensemble) {
  const Sizes<double> wide{ensemble.lattice()};
  const Sizes<float> narrow{ensemble.lattice()};
  const double gauge = 2 * wide.links() + wide.momenta() + narrow.links() + narrow.momenta();
  if (ensemble.options().masses.empty()) return gauge;
  const bool has_single = ensemble.options().force_precision == ForcePrecision::float32;
  return gauge + wide.hisq(1) + wide.dslash() + (has_single ? narrow.hisq(0) + narrow.dslash() : 0);
}

inline double bytes_needed(const Flow& flow, const Lattice& lattice) {
  const Sizes<double> own{lattice};
  const double rectangles = flow.options.action == FlowAction::symanzik ? 1 : 0;
  return bytes_needed<double>(GaugeForce{{}, 1, {1, rectangles, 0}, {}}, lattice) -
         own.border_halo(2) + 2 * own.momenta() + own.vector(Parity::both) +
         (flow.options.tolerance ? own.links() + own.momenta() : 0);
}

/// The links before and after, and at each site g and the links that leave it.
inline double bytes_needed(const GaugeFix& fix, const Lattice& lattice) {
  return (fix.options.gauge == Gauge::coulomb ? 3.75 : 4.25) * Sizes<double>{lattice}.links();
}

/// While their operators are made, or their modes.
inline double bytes_needed(const std::vector<ValenceQuark>& quarks, const Deflate& deflate,
                           const Lattice& lattice) {
  std::set<double> epsilons;
  std::set<std::pair<double, std::array<double, 3>>> operators;
  for (const auto& [mass, epsilon, twist] : quarks) {
    epsilons.insert(epsilon);
    operators.emplace(epsilon, twist);
  }
  const Sizes<double> wide{lattice};
  // Quarks that share an operator need its modes on both parities, which go there in double.
  const double modes =
      std::max(getting_modes(deflate, lattice), operators.size() == 1 && quarks.size() > 1
                                                    ? 2 * single_modes(deflate.count, lattice) +
                                                          deflate.count * wide.vector(Parity::even)
                                                    : 0);
  return wide.links() + std::max(wide.hisq(epsilons.size()), modes) +
         static_cast<double>(operators.size()) * (wide.dslash() + Sizes<Half>{lattice}.dslash());
}

}  // namespace quarkos::cli
