#include "scaling.hpp"

#include <cfloat>

#include <quarkos/kernel/for_each.hpp>
#include <quarkos/kernel/sums.hpp>

namespace quarkos::cli {

/// Infinity stands for NaN too.
struct LargestNumber {
  static constexpr bool single_sites = true;
  int first;

  KOKKOS_FUNCTION double operator()(const auto& x, int index, const auto& field) const {
    double largest = 0;
    for (const Complex<double>& entry : field(x, first + index).entries) {
      if (!(std::fabs(entry.re) <= DBL_MAX && std::fabs(entry.im) <= DBL_MAX)) return HUGE_VAL;
      largest = std::fmax(largest, std::fmax(std::fabs(entry.re), std::fabs(entry.im)));
    }
    return largest;
  }
};

struct ScaleByPowers {
  static constexpr bool single_sites = true;

  KOKKOS_FUNCTION void operator()(const auto& x, int component, const auto& field,
                                  const Table<int>& exponents) const {
    const int exponent = exponents[exponents.size() == 1 ? 0 : component];
    auto value = field(x, component);
    for (Complex<double>& entry : value.entries) {
      entry = {std::ldexp(entry.re, exponent), std::ldexp(entry.im, exponent)};
    }
    field.store(x, component, value);
  }
};

namespace {

Parity within(const FieldBase& field, Parity parity) {
  return parity == Parity::both ? field.parity() : parity;
}

template <class Kind>
std::vector<double> largest_numbers(const Exec& exec, const Field<Kind, double>& field,
                                    Components components, Parity parity) {
  const int in_a_pass = components == Components::together ? field.components() : 1;
  const auto domain = all_indices(field.lattice(), in_a_pass, within(field, parity));
  std::vector<double> largest;
  for (int c = 0; c < field.components(); c += in_a_pass) {
    largest.push_back(
        max_sites(exec, "quarkos::cli::largest_number", domain, read(field), LargestNumber{c}));
  }
  return largest;
}

template <class Kind>
void scale_by_powers(const Exec& exec, const Field<Kind, double>& field,
                     const std::vector<int>& exponents, Parity parity) {
  for_each_site(exec, "quarkos::cli::scale_by_powers",
                all_indices(field.lattice(), field.components(), within(field, parity)),
                update(field), read(exponents), ScaleByPowers{});
}

}  // namespace

double scaled_back(double number, int exponent, const std::string& name) {
  if (!std::isfinite(number)) {
    throw Error(name + " overflows in this precision; check the sizes of the parameters");
  }
  const double result = std::ldexp(number, exponent);
  if (number == 0 || std::isnormal(result)) return result;
  const long decades = std::lround(std::log10(std::fabs(number)) + exponent * std::log10(2.0));
  throw Error(name + " is about 1e" + std::to_string(decades) + ", which " +
              (decades > 0 ? "overflows in double precision; scale the input down"
                           : "underflows in double precision; scale the input up"));
}

template <class Kind>
std::vector<int> normalize(const Exec& exec, const Field<Kind, double>& field,
                           Components components, Parity parity) {
  std::vector<int> exponents;
  std::vector<int> inverses;
  for (const double largest : largest_numbers(exec, field, components, parity)) {
    inverses.push_back(-exponents.emplace_back(exponent_of(largest)));
  }
  scale_by_powers(exec, field, inverses, parity);
  return exponents;
}

template <class Kind>
void scale_back(const Exec& exec, const Field<Kind, double>& field,
                const std::vector<int>& exponents, const std::string& name) {
  const Components components = exponents.size() == 1 ? Components::together : Components::apart;
  const std::vector<double> largest = largest_numbers(exec, field, components, Parity::both);
  for (std::size_t c = 0; c < largest.size(); ++c) scaled_back(largest[c], exponents.at(c), name);
  scale_by_powers(exec, field, exponents, Parity::both);
}

template std::vector<int> normalize(const Exec&, const VectorField<double>&, Components, Parity);
template void scale_back(const Exec&, const VectorField<double>&, const std::vector<int>&,
                         const std::string&);
template std::vector<int> normalize(const Exec&, const SpinorField<double>&, Components, Parity);
template void scale_back(const Exec&, const SpinorField<double>&, const std::vector<int>&,
                         const std::string&);
template void scale_back(const Exec&, const MomentumField<double>&, const std::vector<int>&,
                         const std::string&);

}  // namespace quarkos::cli
