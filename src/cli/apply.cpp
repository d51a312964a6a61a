#include <algorithm>
#include <cmath>

#include <quarkos/dirac/wilson.hpp>
#include <quarkos/io/npy.hpp>
#include <quarkos/kernel/reduce.hpp>

#include "commands.hpp"
#include "hisq_dslash.hpp"
#include "memory_check.hpp"
#include "memory_needs.hpp"
#include "outputs.hpp"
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
auto make_operator(const Exec& exec, GaugeInput& input, const Apply& apply) {
  if constexpr (std::is_same_v<Kind, kind::Vectors>) {
    return hisq_dslash<Precision>(exec, input, *apply.naik_epsilon);
  } else {
    const LinkField<double> antiperiodic(
        exec, input.lattice(), {.conventions = {.time_boundary = TimeBoundary::antiperiodic}});
    apply_conventions(exec, antiperiodic, input.read_su3<double>(exec));
    return WilsonDirac<Precision>(exec, antiperiodic, action_of(apply));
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

/// Each component is to be multiplied by 2 to the power of its exponent.
template <class Kind, class Precision>
struct Scaled {
  Field<Kind, Precision> field;
  std::vector<int> exponents;
};

/// Sources of their own are each brought near 1, and components that the operator mixes together.
template <class Kind, class Precision>
Scaled<Kind, Precision> read_input(const Exec& exec, const Lattice& lattice, const Apply& apply,
                                   int components) {
  const Field<Kind, double> array(exec, lattice, {.components = components});
  read_npy(exec, array, apply.in);
  const bool are_mixed = apply.name == "doublet" || apply.name == "domain-wall";
  std::vector<int> exponents =
      normalize(exec, array, are_mixed ? Components::together : Components::apart);
  exponents.resize(components, int{exponents[0]});
  return {converted<Precision>(exec, array), exponents};
}

template <class Kind, class Precision>
Scaled<Kind, Precision> transform(const Exec& exec, const Scaled<Kind, Precision>& in,
                                  GaugeInput& input, const Apply& apply, double& seconds) {
  auto matrix = make_operator<Kind, Precision>(exec, input, apply);
  const Field<Kind, Precision> out(exec, input.lattice(), in.field.options());
  const Dagger dagger = apply.dagger ? Dagger::yes : Dagger::no;
  matrix.apply(out, in.field, dagger);
  seconds = seconds_of(exec, [&] { matrix.apply(out, in.field, dagger); });
  return {out, in.exponents};
}

/// Fills `array` with the true numbers, and gives their norm.
template <class Kind, class Precision>
double widen(const Exec& exec, const Field<Kind, double>& array,
             const Scaled<Kind, Precision>& result) {
  // The squares are summed at the scale of the largest component, where they cannot overflow.
  const int largest = std::ranges::max(result.exponents);
  std::vector<int> relative = result.exponents;
  for (int& exponent : relative) exponent -= largest;
  copy(exec, array, result.field);
  scale_by_powers(exec, array, relative);
  const double norm = scaled_back(std::sqrt(norm2(exec, array)), largest, "the result's norm");

  copy(exec, array, result.field);
  scale_back(exec, array, result.exponents, "the result");
  return norm;
}

Report describe(const Apply& apply, const Lattice& lattice, const CommonOptions& common) {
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
  return report;
}

template <class Kind, class Precision>
Report run_in(const Apply& apply, const CommonOptions& common) {
  const Exec exec;
  Outputs outputs({apply.out}, {apply.file, apply.in}, common);
  GaugeInput input(apply.file, common);
  const Lattice& lattice = input.lattice();
  const std::optional<int> leading = leading_extent<Kind>(lattice, apply);
  const int components = leading.value_or(1);
  outputs.require_space(array_bytes<Kind>(lattice, components));
  require_memory(bytes_needed(apply, common, lattice, components));

  double seconds = 0;
  const auto result = transform(exec, read_input<Kind, Precision>(exec, lattice, apply, components),
                                input, apply, seconds);
  const Field<Kind, double> array(exec, lattice, result.field.options());
  const double norm = widen(exec, array, result);
  if (leading) {
    write_npy(exec, std::vector{array}, apply.out, outputs.array_options());
  } else {
    write_npy(exec, array, apply.out, outputs.array_options());
  }
  outputs.commit();

  Report report = describe(apply, lattice, common);
  report.emplace_back("components", std::int64_t{components});
  report.emplace_back("out_norm", norm);
  report.emplace_back("seconds_apply", seconds);
  input.describe(report);
  return report;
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
