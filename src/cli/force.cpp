#include <algorithm>
#include <cfloat>
#include <cmath>
#include <iomanip>
#include <sstream>

#include <quarkos/gauge/unitary.hpp>
#include <quarkos/hisq/hisq.hpp>
#include <quarkos/kernel/random.hpp>
#include <quarkos/kernel/reduce.hpp>

#include "force_check.hpp"
#include "job.hpp"
#include "scaling.hpp"

namespace quarkos::cli {
namespace {

constexpr double smooth_field_roughness = 0.2;

/// The force is linear in a vector's even part and in its odd part, so each is brought near 1.
/// Gives the sum of their exponents.
int normalize_parities(const Exec& exec, const VectorField<double>& vector,
                       const std::string& name) {
  const int of_even = normalize(exec, vector, Components::together, Parity::even)[0];
  const int of_odd = normalize(exec, vector, Components::together, Parity::odd)[0];
  if ((of_even == exponent_of_zero) != (of_odd == exponent_of_zero)) {
    throw Error(name + " lives on " + (of_odd == exponent_of_zero ? "even" : "odd") +
                " sites only, but the force joins the two parities and would be zero; for a "
                "solution y of solve, add D y from apply --operator hisq");
  }
  return of_even + of_odd;
}

void require_a_residue_each(const Lattice& lattice, const Force& force) {
  const std::size_t count = npy_leading_extent<kind::Vectors>(lattice, *force.vectors).value_or(1);
  if (count == force.residues.size()) return;
  throw Error('"' + *force.vectors + "\" holds " + std::to_string(count) +
              " vectors, but there are " + std::to_string(force.residues.size()) +
              " residues; give one for each vector");
}

/// Terms whose largest is near 1, and the exponent that undoes that.
template <class Real>
std::pair<std::vector<ForceTerm<Real>>, int> force_terms(const Exec& exec, const Lattice& lattice,
                                                         const Force& force) {
  const auto count = static_cast<std::uint32_t>(force.residues.size());
  std::vector<int> exponents(count);
  std::vector<VectorField<Real>> vectors;
  if (force.vectors) {
    auto wide = read_npy_vectors<double>(exec, lattice, *force.vectors);
    for (std::uint32_t k = 0; k < count; ++k) {
      exponents[k] = normalize_parities(
          exec, wide.at(k), "vector " + std::to_string(k) + " of \"" + *force.vectors + '"');
    }
    vectors = converted<Real>(exec, std::move(wide));
  } else {
    for (std::uint32_t k = 0; k < count; ++k) {
      fill_gaussian(exec, vectors.emplace_back(exec, lattice), {force.seed, k});
    }
  }
  int largest = exponent_of_zero;
  for (std::uint32_t k = 0; k < count; ++k) {
    if (force.residues[k] == 0) continue;
    largest = std::max(largest, exponents[k] + exponent_of(force.residues[k]));
  }
  std::vector<ForceTerm<Real>> terms;
  for (std::uint32_t k = 0; k < count; ++k) {
    const double residue = std::ldexp(force.residues[k], exponents[k] - largest);
    terms.push_back({vectors[k], unless_negligible<Real>(residue), force.naik_epsilons[k]});
  }
  return {terms, largest};
}

/// The first calls allocate scratch and load kernels, so the second ones are timed.
template <class Real>
MomentumField<Real> timed_force(const Exec& exec, const LinkField<Real>& links,
                                const std::vector<ForceTerm<Real>>& terms,
                                const ProjectionOptions& projection, Report& report) {
  MomentumField<Real> momentum(exec, links.lattice());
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
  return momentum;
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

template <class Real>
ForceCheck run_check(const Exec& exec, const LinkField<Real>& links,
                     const std::vector<ForceTerm<Real>>& terms, Seed seed) {
  const auto force = converted<double>(exec, unfiltered_force(exec, links, terms));
  std::vector<ForceTerm<double>> wide_terms;
  wide_terms.reserve(terms.size());
  for (const auto& term : terms) {
    wide_terms.push_back({converted<double>(exec, term.vector), term.residue, term.naik_epsilon});
  }
  return check_force(exec, converted<double>(exec, links), wide_terms, force, seed);
}

void judge(const ForceCheck& check, double bound, int exponent, Report& report) {
  if (check.from_force == 0 && check.finite_difference == 0) {
    throw Error(
        "the check has nothing to compare, as the force is zero; give other vectors or residues");
  }
  const double from_force = scaled_back(check.from_force, exponent, "the check's derivative");
  const double numeric = scaled_back(check.finite_difference, exponent, "the check's derivative");
  if (!(check.mismatch <= bound)) {
    std::ostringstream text;
    text << "the check failed: the mismatch is " << check.mismatch << ", above the bound " << bound
         << std::setprecision(13) << "; the force gives " << from_force
         << " and the finite difference " << numeric;
    throw Error(text.str());
  }
  report.emplace_back("check_from_force", from_force);
  report.emplace_back("check_finite_difference", numeric);
  report.emplace_back("check_mismatch", check.mismatch);
  report.emplace_back("check_bound", bound);
  report.emplace_back("check", "ok");
}

template <class Real>
Report run_in(const Force& force, const CommonOptions& common) {
  Job job(common, force.file, {force.out}, {force.file, force.vectors});
  const Exec& exec = job.exec;
  const Lattice& lattice = job.lattice;
  if (force.vectors) require_a_residue_each(lattice, force);
  job.require_room(link_array_bytes(lattice), bytes_needed<Real>(force, lattice));

  const auto links = force.file ? job.read_su3<Real>() : LinkField<Real>(exec, lattice);
  if (!force.file) fill_random_links(exec, links, force.seed, smooth_field_roughness);
  const auto [terms, exponent] = force_terms<Real>(exec, lattice, force);
  ProjectionOptions projection;
  projection.filter = force.filter.value_or(projection.filter);

  Report report{{"vectors", static_cast<std::int64_t>(terms.size())},
                {"filter", projection.filter}};
  const auto momentum =
      converted<double>(exec, timed_force(exec, links, terms, projection, report));
  const double norm = std::sqrt(norm2(exec, momentum));
  report.emplace_back("force_norm", scaled_back(norm, exponent, "the force's norm"));
  if (force.check) {
    judge(run_check(exec, links, terms, force.seed), mismatch_bound<Real>, exponent, report);
  }
  // The largest terms have cancelled or lie too far apart, and the others may have underflowed.
  if (common.single() && exponent != exponent_of_zero && norm < std::sqrt(FLT_MIN)) {
    throw Error("the force is too small beside its vectors for single precision; use double");
  }

  if (force.out) {
    scale_back(exec, momentum, {exponent}, "the force");
    write_npy(exec, momentum, *force.out, job.outputs.array_options());
  }
  return job.finish(report);
}

}  // namespace

Report run(const Force& force, const CommonOptions& common) {
  return common.single() ? run_in<float>(force, common) : run_in<double>(force, common);
}

}  // namespace quarkos::cli
