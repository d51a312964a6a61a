// The caller's momenta are the only ones: it may read or change them between any two calls.

#include <quarkos/gauge/momentum.hpp>

#include "arrays.hpp"

using namespace quarkos;
using namespace quarkos::milc;

void qudaMomLoad(int /*precision*/, QudaMILCSiteArg_t* /*sites*/) {}
void qudaMomSave(int /*precision*/, QudaMILCSiteArg_t* /*sites*/) {}

double qudaMomAction(int precision, QudaMILCSiteArg_t* sites) {
  double action = 0;
  serve(__func__, precision, [&](auto real) {
    const auto& momenta = load_momenta<decltype(real)>(momenta_in(precision, sites));
    // MILC takes off the mean of 1/2 for each of a link's 8 generators.
    const double links = 4 * static_cast<double>(session().lattice.volume());
    action = kinetic_energy(session().exec, momenta) - 4 * links;
  });
  return action;
}
