#include <cmath>
#include <iomanip>
#include <sstream>

#include <quarkos/field/random.hpp>
#include <quarkos/field/reduce.hpp>
#include <quarkos/gauge/unitary.hpp>
#include <quarkos/hisq/hisq.hpp>
#include <quarkos/io/npy.hpp>

#include "commands.hpp"
#include "force_check.hpp"

namespace quarkos::cli {
namespace {

constexpr double smooth_field_roughness = 0.2;

template <class Real>
constexpr double mismatch_bound = std::is_same_v<Real, double> ? 1e-7 : 1e-4;

// The seeds of the links, the check's direction and the vectors are --seed plus these.
enum SeedOffset { of_links, of_direction, of_first_vector };

template <class Real>
LinkField<Real> gauge_field(const Exec& exec, const Lattice& lattice, const Force& force) {
  if (force.file) return read_su3_links<Real>(exec, lattice, *force.file);
  LinkField<Real> links(exec, lattice);
  fill_random_links(exec, links, force.seed + of_links, smooth_field_roughness);
  return links;
}

template <class Real>
std::vector<ForceTerm<Real>> force_terms(const Exec& exec, const Lattice& lattice,
                                         const Force& force) {
  const std::size_t count = force.residues.size();
  std::vector<VectorField<Real>> vectors;
  if (force.vectors) {
    vectors = read_npy_vectors<Real>(exec, lattice, *force.vectors);
    if (vectors.size() != count) {
      throw Error('"' + *force.vectors + "\" holds " + std::to_string(vectors.size()) +
                  " vectors, but there are " + std::to_string(count) +
                  " residues; give one for each vector");
    }
  }
  std::vector<ForceTerm<Real>> terms;
  for (std::size_t k = 0; k < count; ++k) {
    if (!force.vectors) {
      fill_gaussian(exec, vectors.emplace_back(exec, lattice), force.seed + of_first_vector + k);
    }
    terms.push_back({vectors[k], force.residues[k], force.naik_epsilons[k]});
  }
  return terms;
}

/// The first calls allocate scratch and load kernels, so the second ones are timed.
template <class Real>
void compute_and_time(const Exec& exec, const MomentumField<Real>& momentum,
                      const LinkField<Real>& links, const std::vector<ForceTerm<Real>>& terms,
                      const ProjectionOptions& projection, Report& report) {
  std::optional<Hisq<Real>> hisq;
  ProjectionReport counts;
  const double first_seconds = seconds_of(exec, [&] {
    hisq.emplace(
        exec, links.lattice(),
        HisqOptions{.naik_epsilons = distinct_naik_epsilons(terms), .projection = projection});
    hisq->smear(links);
    counts = hisq->add_force(momentum, terms);
  });
  Kokkos::deep_copy(exec, momentum.view(), 0);
  report.emplace_back("filtered_links", counts.filtered_links);
  report.emplace_back("svd_links", counts.svd_links);
  report.emplace_back("seconds_first_pass", first_seconds);
  report.emplace_back("seconds_links", seconds_of(exec, [&] { hisq->smear(links); }));
  report.emplace_back("seconds_force", seconds_of(exec, [&] { hisq->add_force(momentum, terms); }));
}

template <class Real>
MomentumField<Real> unfiltered_force(const Exec& exec, const LinkField<Real>& links,
                                     const std::vector<ForceTerm<Real>>& terms) {
  MomentumField<Real> force(exec, links.lattice());
  Hisq<Real> hisq(exec, links.lattice(), {.naik_epsilons = {}, .projection = {.filter = 0}});
  hisq.smear(links);
  hisq.add_force(force, terms);
  exec.fence();  // the plan ends here
  return force;
}

void judge(const ForceCheck& check, double bound, Report& report) {
  if (!(check.mismatch <= bound)) {
    std::ostringstream text;
    text << "the check failed: the mismatch is " << check.mismatch << ", above the bound " << bound
         << std::setprecision(13) << "; the force gives " << check.from_force
         << " and the finite difference " << check.finite_difference;
    throw Error(text.str());
  }
  report.emplace_back("check_from_force", check.from_force);
  report.emplace_back("check_finite_difference", check.finite_difference);
  report.emplace_back("check_mismatch", check.mismatch);
  report.emplace_back("check_bound", bound);
  report.emplace_back("check", "ok");
}

template <class Real>
Report run_in(const Force& force, const CommonOptions& common) {
  const Exec exec;
  const Lattice lattice = make_lattice(
      force.file ? inspect_gauge(MPI_COMM_WORLD, *force.file).extents : coords_of(force.lattice),
      common);
  check_outputs({force.out}, {force.file, force.vectors});
  const auto links = gauge_field<Real>(exec, lattice, force);
  const auto terms = force_terms<Real>(exec, lattice, force);
  ProjectionOptions projection;
  projection.filter = force.filter.value_or(projection.filter);

  Report report = describe_run(lattice, common);
  report.emplace_back("vectors", static_cast<std::int64_t>(terms.size()));
  report.emplace_back("filter", projection.filter);
  const MomentumField<Real> momentum(exec, lattice);
  compute_and_time(exec, momentum, links, terms, projection, report);

  const double norm = std::sqrt(norm2(exec, momentum));
  if (!std::isfinite(norm))
    throw Error("the force overflows; scale the vectors or the residues down");
  report.emplace_back("force_norm", norm);
  if (force.check) {
    judge(check_force(exec, links, terms, unfiltered_force(exec, links, terms),
                      force.seed + of_direction),
          mismatch_bound<Real>, report);
  }
  if (force.out) write_npy(exec, momentum, *force.out, array_options);
  return report;
}

}  // namespace

Report run(const Force& force, const CommonOptions& common) {
  return common.single() ? run_in<float>(force, common) : run_in<double>(force, common);
}

}  // namespace quarkos::cli
