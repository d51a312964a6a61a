#include "md/sea_fits.hpp"

#include <algorithm>
#include <cmath>

namespace quarkos {

double default_spectrum_bound(double naik_epsilon) {
  // On unit links each axis adds up to (7 + ε)² / 9, at the momentum π/2. An ε far below 0 has its
  // peak elsewhere.
  const double root = std::max({7.0, 7 + naik_epsilon, 5 - naik_epsilon}) / 3;
  constexpr double margin_for_rough_links = 1.46;
  return std::ceil(margin_for_rough_links * 4 * root * root);
}

namespace detail {
namespace {

constexpr const char* call = "HisqTerm";

void require_below_one(const char* name, double value) {
  require(0 < value && value < 1, call, ": ", name, " is ", value, " but must lie between 0 and 1");
}

void complete(HisqTermOptions& options, bool force_in_double) {
  if (options.determinants.empty()) {
    options.determinants = {{{{options.mass, 1}}, options.naik_epsilon}};
  } else {
    require(options.mass == 0 && options.naik_epsilon == 0, call,
            ": there is a mass or a Naik epsilon beside the determinants; put it among them");
  }
  double bound = 0;
  for (const auto& [powers, epsilon, fields] : options.determinants) {
    for (const MassPower& factor : powers) {
      require(std::isfinite(factor.mass) && factor.mass > 0, call, ": the mass is ", factor.mass,
              " but must be positive");
    }
    require(std::isfinite(epsilon), call, ": a Naik epsilon is ", epsilon, " but must be finite");
    constexpr int max_fields = 64;
    require(1 <= fields && fields <= max_fields, call, ": a determinant has ", fields,
            " fields, but must have from 1 to ", max_fields);
    bound = std::max(bound, default_spectrum_bound(epsilon));
  }
  options.spectrum_bound = options.spectrum_bound.value_or(bound);
  options.force_tolerance = options.force_tolerance.value_or(force_in_double ? 1e-8 : 1e-4);
  options.action_tolerance = options.action_tolerance.value_or(1e-10);
  options.force_fit_error = options.force_fit_error.value_or(
      std::max(*options.force_tolerance, options.action_fit_error));
  require_below_one("force_tolerance", *options.force_tolerance);
  require_below_one("action_tolerance", *options.action_tolerance);
  require_below_one("force_fit_error", *options.force_fit_error);
  require_below_one("action_fit_error", options.action_fit_error);
}

}  // namespace

HisqTermOptions completed(const Lattice& lattice, HisqTermOptions options, bool force_in_double) {
  collectively(lattice, [&] { complete(options, force_in_double); });
  std::vector<double> numbers{*options.spectrum_bound, *options.force_fit_error,
                              options.action_fit_error};
  for (const auto& [powers, epsilon, fields] : options.determinants) {
    numbers.insert(numbers.end(), {epsilon, static_cast<double>(fields)});
    for (const auto& [mass, power] : powers) numbers.insert(numbers.end(), {mass, power});
  }
  communicator_of(lattice).require_same("HisqTerm: the determinants or their fits", numbers);
  return options;
}

SeaFits fits_of(const Determinant& determinant, const HisqTermOptions& options) {
  const auto fit = [&](double exponent, double error) {
    std::vector<MassPower> powers = determinant.powers;
    for (MassPower& factor : powers) factor.power *= exponent / determinant.fields;
    return fit_rational_within(powers, {0, *options.spectrum_bound}, error);
  };
  return {determinant.naik_epsilon, fit(0.5, options.action_fit_error),
          fit(-1, options.action_fit_error), fit(-1, *options.force_fit_error)};
}

void require_within_fits(double largest_eigenvalue, const HisqTermOptions& options) {
  require(largest_eigenvalue <= *options.spectrum_bound, call, ": -D^2 has an eigenvalue of ",
          largest_eigenvalue, ", but the rational functions hold only up to ",
          *options.spectrum_bound, "; raise the spectrum bound");
}

}  // namespace detail
}  // namespace quarkos
