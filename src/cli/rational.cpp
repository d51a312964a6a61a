#include <quarkos/solver/rational.hpp>

#include "commands.hpp"

namespace quarkos::cli {

Report run(const Fit& fit, const CommonOptions& /*common*/) {
  std::vector<MassPower> factors;
  for (std::size_t i = 0; i < fit.masses.size(); ++i)
    factors.push_back({fit.masses[i], fit.powers[i]});
  const FitRange range{fit.range[0], fit.range[1]};
  const Rational rational = fit.error ? fit_rational_within(factors, range, *fit.error)
                                      : fit_rational(factors, range, fit.order);
  return {{"order", std::int64_t{std::ssize(rational.poles)}},
          {"constant", Exact{rational.constant}},
          {"residues", rational.residues},
          {"poles", rational.poles},
          {"error", rational.error}};
}

}  // namespace quarkos::cli
