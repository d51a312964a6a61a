#pragma once

/// \file
/// Sea quarks, and the factors that their determinant is split into. Q(m) = 4m² − D² on the even
/// sites, whose determinant is four flavours.

#include <vector>

#include <quarkos/solver/rational.hpp>

namespace quarkos {

struct Quark {
  double mass;
  int flavors = 1;
  double naik_epsilon = 0;
};

/// The Naik ε that removes a quark's errors of the order (am)⁴, as a series to m⁸.
double series_naik_epsilon(double mass);

/// det f, for f = Π Q(mass)^power.
struct Determinant {
  std::vector<MassPower> powers;
  double naik_epsilon = 0;
  /// So many pseudofermions each carry f^(1/fields), and are solved together.
  int fields = 1;
};

/// Mass preconditioning. It changes the forces and the cost, and never the ensemble.
struct Split {
  /// In rising order. A quark below one of these masses is divided by it, and that by the next.
  std::vector<double> masses = {};
  /// The fields for the last of those masses.
  int roots = 1;
};

/// Factors whose product is Π det Q(mass)^(flavors/4). Quarks with one ε share their ratios, and
/// one that is as heavy as the split's last mass stands alone. No field carries over four flavours.
std::vector<Determinant> split_determinant(const std::vector<Quark>& quarks,
                                           const Split& split = {});

}  // namespace quarkos
