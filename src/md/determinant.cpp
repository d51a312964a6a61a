#include <quarkos/md/determinant.hpp>

#include <algorithm>
#include <cmath>
#include <map>

#include <quarkos/base/error.hpp>

namespace quarkos {
namespace {

void check(const std::vector<Quark>& quarks, const Split& split) {
  const char* call = "split_determinant";
  for (const auto& [mass, flavors, epsilon] : quarks) {
    detail::require(mass > 0 && std::isfinite(mass) && std::isfinite(epsilon), call,
                    ": a quark has the mass ", mass, " and the Naik epsilon ", epsilon,
                    ", but both must be finite and the mass positive");
    detail::require(flavors >= 1, call, ": a quark has ", flavors,
                    " flavours but needs at least 1");
  }
  double below = 0;
  for (const double mass : split.masses) {
    detail::require(mass > below && std::isfinite(mass), call, ": the split's mass ", mass,
                    " follows ", below, ", but they must be positive and rise");
    below = mass;
  }
  detail::require(split.roots >= 1, call, ": there are ", split.roots, " roots; give at least 1");
}

int fields_for(double power) { return static_cast<int>(std::ceil(power)); }

/// For quarks of one ε, as their powers by rising mass.
void add_factors(std::vector<Determinant>& factors, std::map<double, double> powers, double epsilon,
                 const Split& split) {
  bool has_ratio = false;
  for (const double heavier : split.masses) {
    Determinant ratio{{}, epsilon};
    double total = 0;
    while (!powers.empty() && powers.begin()->first < heavier) {
      const auto lightest = powers.extract(powers.begin());
      ratio.powers.push_back({lightest.key(), lightest.mapped()});
      total += lightest.mapped();
    }
    if (ratio.powers.empty()) continue;
    has_ratio = true;
    ratio.powers.push_back({heavier, -total});
    ratio.fields = fields_for(total);
    factors.push_back(ratio);
    powers[heavier] += total;
  }
  for (const auto& [mass, power] : powers) {
    const int roots = has_ratio && mass == split.masses.back() ? split.roots : 1;
    factors.push_back({{{mass, power}}, epsilon, std::max(roots, fields_for(power))});
  }
}

}  // namespace

double series_naik_epsilon(double mass) {
  const double m2 = mass * mass;
  return m2 * (-27.0 / 40 + m2 * (327.0 / 1120 + m2 * (-15607.0 / 268800 - m2 * 73697 / 3942400)));
}

std::vector<Determinant> split_determinant(const std::vector<Quark>& quarks, const Split& split) {
  check(quarks, split);
  std::map<double, std::map<double, double>, std::greater<>> powers;
  for (const auto& [mass, flavors, epsilon] : quarks) powers[epsilon][mass] += flavors / 4.0;
  std::vector<Determinant> factors;
  for (const auto& [epsilon, by_mass] : powers) add_factors(factors, by_mass, epsilon, split);
  // With nothing split off, the roots are of the lightest quark.
  const auto is_plain = [](const Determinant& factor) { return factor.powers.size() == 1; };
  if (!factors.empty() && std::ranges::all_of(factors, is_plain)) {
    int& fields = std::ranges::min_element(factors, {}, [](const Determinant& factor) {
                    return factor.powers[0].mass;
                  })->fields;
    fields = std::max(fields, split.roots);
  }
  return factors;
}

}  // namespace quarkos
