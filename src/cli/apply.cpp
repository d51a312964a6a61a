#include <quarkos/dirac/staggered.hpp>
#include <quarkos/dirac/wilson.hpp>
#include <quarkos/hisq/hisq.hpp>

#include "arrays.hpp"

namespace quarkos::cli {
namespace {

WilsonAction action_of(const Apply& apply) {
  if (apply.name == "twisted") return TwistedMass{*apply.kappa, *apply.mu};
  if (apply.name == "doublet") return TwistedDoublet{*apply.kappa, *apply.mu, *apply.epsilon};
  if (apply.name == "domain-wall") return DomainWall{*apply.kappa, *apply.mass};
  return Wilson{*apply.kappa};
}

/// Reads the input, applies the operator that `make()` gives, and writes the output.
template <class Kind, class Precision, class Make>
void transform(const Exec& exec, const Lattice& lattice, const Apply& apply, Report& report,
               const Make& make) {
  const std::optional<int> leading = npy_leading_extent<Kind>(lattice, apply.in);
  if (apply.name == "doublet" && leading != 2) {
    throw Error(apply.in + ": a doublet needs the shape (2, nt, nz, ny, nx, 4, 3)");
  }
  if (apply.name == "domain-wall" && !leading) {
    throw Error(apply.in + ": a domain wall needs the shape (Ls, nt, nz, ny, nx, 4, 3)");
  }
  const FieldOptions shape{.components = leading.value_or(1)};
  const auto in = read_array<Kind, Precision>(exec, lattice, apply.in, shape);
  const Field<Kind, Precision, Exec> out(exec, lattice, shape);

  auto matrix = make();
  const Dagger dagger = apply.dagger ? Dagger::yes : Dagger::no;
  matrix.apply(out, in, dagger);
  const double seconds = seconds_of(exec, [&] { matrix.apply(out, in, dagger); });

  const Field<Kind, double, Exec> array(exec, lattice, shape);
  copy(exec, array, out);
  const double norm = std::sqrt(norm2(exec, array));
  if (!std::isfinite(norm))
    throw Error("the result overflows this precision; scale the input down");
  if (leading) {
    write_npy(exec, std::vector{array}, apply.out);
  } else {
    write_npy(exec, array, apply.out);
  }
  report.emplace_back("components", std::int64_t{shape.components});
  report.emplace_back("out_norm", norm);
  report.emplace_back("seconds_apply", seconds);
}

template <class Precision>
Report run_in(const Apply& apply, const CommonOptions& common) {
  const Exec exec;
  const Lattice lattice = make_lattice(inspect_gauge(MPI_COMM_WORLD, apply.file).extents, common);
  check_outputs({apply.out}, {apply.file, apply.in});
  const auto links = read_su3_links<double>(exec, lattice, apply.file);

  Report report = describe_run(lattice, common);
  report.emplace_back("operator", apply.name + (apply.dagger ? " dagger" : ""));
  const std::vector<std::pair<const char*, std::optional<double>>> parameters{
      {"naik_epsilon", apply.naik_epsilon},
      {"kappa", apply.kappa},
      {"mu", apply.mu},
      {"epsilon", apply.epsilon},
      {"mass", apply.mass}};
  for (const auto& [key, value] : parameters) {
    if (value) report.emplace_back(key, *value);
  }

  if (apply.name == "hisq") {
    transform<kind::Vectors, Precision>(exec, lattice, apply, report, [&] {
      Hisq<double> hisq(exec, lattice, {.naik_epsilons = {*apply.naik_epsilon}});
      hisq.smear(links);
      return StaggeredDslash<Precision>(exec, hisq.fat_links(), hisq.long_links());
    });
  } else {
    transform<kind::Spinors, Precision>(exec, lattice, apply, report, [&] {
      const LinkField<double> antiperiodic(
          exec, lattice, {.conventions = {.time_boundary = TimeBoundary::antiperiodic}});
      apply_conventions(exec, antiperiodic, links);
      return WilsonDirac<Precision>(exec, antiperiodic, action_of(apply));
    });
  }
  return report;
}

}  // namespace

Report run(const Apply& apply, const CommonOptions& common) {
  if (common.half) return run_in<Half>(apply, common);
  return common.single() ? run_in<float>(apply, common) : run_in<double>(apply, common);
}

}  // namespace quarkos::cli
