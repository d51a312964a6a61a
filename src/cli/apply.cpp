#include <cmath>

#include <quarkos/dirac/wilson.hpp>
#include <quarkos/kernel/reduce.hpp>

#include "hisq_dslash.hpp"
#include "scaling.hpp"

namespace quarkos::cli {
namespace {

[[maybe_unused]] WilsonAction action_of(const Apply& apply) {
  if (apply.name == "twisted") return TwistedMass{*apply.kappa, *apply.mu};
  if (apply.name == "doublet") return TwistedDoublet{*apply.kappa, *apply.mu, *apply.epsilon};
  if (apply.name == "domain-wall") return DomainWall{*apply.kappa, *apply.mass};
  return Wilson{*apply.kappa};
}

template <class Kind, class Precision>
auto make_operator(Job& job, const Apply& apply) {
  if constexpr (std::is_same_v<Kind, kind::Vectors>) {
    return hisq_dslash<Precision>(job, *apply.naik_epsilon);
  } else {
    const LinkField<double> antiperiodic(
        job.exec, job.lattice, {.conventions = {.time_boundary = TimeBoundary::antiperiodic}});
    apply_conventions(job.exec, antiperiodic, job.read_su3<double>());
    return WilsonDirac<Precision>(job.exec, antiperiodic, action_of(apply));
  }
}

template <class Kind>
std::optional<int> leading_extent(const Lattice& lattice, const Apply& apply) {
  const std::optional<int> leading = npy_leading_extent<Kind>(lattice, apply.in);
  if (apply.name == "doublet" && leading != 2) {
    throw Error(apply.in + ": a doublet needs the shape (2, nt, nz, ny, nx, 4, 3)");
  }
  if (apply.name == "domain-wall" && !leading) {
    throw Error(apply.in + ": a domain wall needs the shape (Ls, nt, nz, ny, nx, 4, 3)");
  }
  return leading;
}

/// Sources of their own are each brought near 1, and components that the operator mixes together.
/// `exponents` undo that.
template <class Kind, class Precision>
Field<Kind, Precision> read_input(const Job& job, const Apply& apply, int components,
                                  std::vector<int>& exponents) {
  const Field<Kind, double> array(job.exec, job.lattice, {.components = components});
  read_npy(job.exec, array, apply.in);
  const bool are_mixed = apply.name == "doublet" || apply.name == "domain-wall";
  exponents = normalize(job.exec, array, are_mixed ? Components::together : Components::apart);
  return converted<Precision>(job.exec, array);
}

template <class Kind, class Precision>
Field<Kind, Precision> transform(Job& job, const Field<Kind, Precision>& in, const Apply& apply,
                                 double& seconds) {
  auto matrix = make_operator<Kind, Precision>(job, apply);
  Field<Kind, Precision> out(job.exec, job.lattice, in.options());
  const Dagger dagger = apply.dagger ? Dagger::yes : Dagger::no;
  matrix.apply(out, in, dagger);
  seconds = seconds_of(job.exec, [&] { matrix.apply(out, in, dagger); });
  return out;
}

template <class Kind, class Precision>
Report run_in(const Apply& apply, const CommonOptions& common) {
  Job job(common, apply.file, {apply.out}, {apply.file, apply.in});
  const Exec& exec = job.exec;
  const std::optional<int> leading = leading_extent<Kind>(job.lattice, apply);
  const int components = leading.value_or(1);
  job.require_room(array_bytes<Kind>(job.lattice, components),
                   bytes_needed<Precision>(apply, job.lattice, components));

  std::vector<int> exponents;
  double seconds = 0;
  const auto result = transform(job, read_input<Kind, Precision>(job, apply, components, exponents),
                                apply, seconds);
  const auto array = converted<double>(exec, result);
  scale_back(exec, array, exponents, "the result");
  if (leading) {
    write_npy(exec, std::vector{array}, apply.out, job.outputs.array_options());
  } else {
    write_npy(exec, array, apply.out, job.outputs.array_options());
  }
  // The squares are summed near 1, where they cannot overflow.
  const int exponent = normalize(exec, array)[0];
  const double norm = scaled_back(std::sqrt(norm2(exec, array)), exponent, "the result's norm");

  Report report{{"operator", apply.name + (apply.dagger ? " dagger" : "")}};
  if (apply.naik_epsilon) report.emplace_back("naik_epsilon", *apply.naik_epsilon);
  if (apply.kappa) report.emplace_back("kappa", *apply.kappa);
  if (apply.mu) report.emplace_back("mu", *apply.mu);
  if (apply.epsilon) report.emplace_back("epsilon", *apply.epsilon);
  if (apply.mass) report.emplace_back("mass", *apply.mass);
  report.emplace_back("components", std::int64_t{components});
  report.emplace_back("out_norm", norm);
  report.emplace_back("seconds_apply", seconds);
  return job.finish(report);
}

template <class Kind>
Report run_on(const Apply& apply, const CommonOptions& common) {
  if (common.half) return run_in<Kind, Half>(apply, common);
  return common.single() ? run_in<Kind, float>(apply, common) : run_in<Kind, double>(apply, common);
}

}  // namespace

Report run(const Apply& apply, const CommonOptions& common) {
  if (apply.name == "hisq") return run_on<kind::Vectors>(apply, common);
#if QUARKOS_ENABLE_WILSON
  return run_on<kind::Spinors>(apply, common);
#else
  throw Error("this build has only the hisq operator; configure with -DQUARKOS_ENABLE_WILSON=ON");
#endif
}

}  // namespace quarkos::cli
