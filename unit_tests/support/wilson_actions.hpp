#pragma once

/// \file
/// One of each Wilson-type action, and its matrix in plain arithmetic.

#include <vector>

#include <quarkos/dirac/wilson_action.hpp>

#include "support/plain_wilson.hpp"

namespace quarkos::test {

struct SampleAction {
  const char* name;
  WilsonAction action;
  int components;

  double kappa() const {
    return std::visit([](const auto& any) { return any.kappa; }, action);
  }

  /// A ψ, or A† ψ.
  plain::Spinors diagonal(const plain::Spinors& in, bool dagger = false) const {
    const double turn = (dagger ? -2 : 2) * kappa();
    if (const auto* one = std::get_if<TwistedMass>(&action)) return twisted(in, 1, turn * one->mu);
    if (const auto* two = std::get_if<TwistedDoublet>(&action)) {
      return twisted(in, 1, turn * two->mu, -2 * kappa() * two->epsilon, true);
    }
    const auto* wall = std::get_if<DomainWall>(&action);
    return wall != nullptr ? added(in, -kappa(), fifth_hop(in, wall->mass, dagger)) : in;
  }

  plain::Spinors matrix(const plain::Links& links, const plain::Spinors& in,
                        bool dagger = false) const {
    return added(diagonal(in, dagger), -kappa(), wilson_hop(links, in, dagger));
  }
};

/// With the parameters of the reference arrays.
inline std::vector<SampleAction> sample_actions() {
  return {{"wilson", Wilson{0.135}, 1},
          {"twisted", TwistedMass{0.135, 0.8}, 1},
          {"doublet", TwistedDoublet{0.135, 0.8, 0.35}, 2},
          {"domain_wall", DomainWall{0.15625, 0.04}, 4}};
}

}  // namespace quarkos::test
