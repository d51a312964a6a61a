// The momenta, the gauge force, the link update and the return to SU(3).

#include <quarkos/gauge/action.hpp>
#include <quarkos/gauge/momentum.hpp>
#include <quarkos/gauge/unitary.hpp>

#include "arrays.hpp"
#include "program.hpp"

using namespace quarkos;
using namespace quarkos::milc;

// The caller's momenta are the only ones: it may read or change them between any two calls.
void qudaMomLoad(int /*precision*/, QudaMILCSiteArg_t* /*sites*/) {}
void qudaMomSave(int /*precision*/, QudaMILCSiteArg_t* /*sites*/) {}

double qudaMomAction(int precision, QudaMILCSiteArg_t* sites) {
  double action = 0;
  serve(__func__, precision, [&](auto real) {
    const auto& momenta = load_momenta<decltype(real)>(sites);
    // MILC takes off the mean of 1/2 for each of a link's 8 generators.
    const double links = 4 * static_cast<double>(session().lattice.volume());
    action = kinetic_energy(session().exec, momenta) - 4 * links;
  });
  return action;
}

void qudaGaugeForcePhased(int precision, int shapes, double* weights, double step_beta_third,
                          QudaMILCSiteArg_t* sites, int phased) {
  serve(__func__, precision, [&](auto real) {
    using Real = decltype(real);
    require(1 <= shapes && shapes <= 3 && has_usual_loops(shapes),
            "the force knows only the plain traces of plaquettes, rectangles and parallelograms, "
            "and this action has other terms; build MILC without WANT_GF_GPU");
    not_null(weights, "weights");
    // The caller has put β/3 into the step.
    const GaugeCouplings couplings{3, weights[0], shapes > 1 ? weights[1] : 0,
                                   shapes > 2 ? weights[2] : 0};
    const auto& links = load_links<Real>(sites, phased);
    const auto& momenta = load_momenta<Real>(sites);
    session().kept<GaugeAction<Real>>().add_force(momenta, links, couplings, step_beta_third);
    store(sites, momenta);
  });
}

void qudaUpdateU(int precision, double step, void* momenta, void* links) {
  QudaMILCSiteArg_t arrays{nullptr, links, 0, momenta, 0, 0};
  qudaUpdateUPhased(precision, step, &arrays, /*phased=*/0);  // the update commutes with any phase
}

void qudaUpdateUPhasedPipeline(int precision, double step, QudaMILCSiteArg_t* sites, int phased,
                               int /*pipeline*/) {
  qudaUpdateUPhased(precision, step, sites, phased);
}

void qudaUpdateUPhased(int precision, double step, QudaMILCSiteArg_t* sites, int phased) {
  serve(__func__, precision, [&](auto real) {
    using Real = decltype(real);
    const auto& links = load_links<Real>(sites, phased);
    update_links(session().exec, links, load_momenta<Real>(sites), step);
    store(sites, links);
  });
}

void qudaUnitarizeSU3Phased(int precision, double tolerance, QudaMILCSiteArg_t* sites, int phased) {
  serve(__func__, precision, [&](auto real) {
    using Real = decltype(real);
    const auto& exec = session().exec;
    const auto& links = load_links<Real>(sites, phased);
    const auto& bare = gauge_field<Real>(false);
    if (phased != 0) apply_conventions(exec, bare, links);
    reunitarize(exec, bare, tolerance);
    if (phased != 0) apply_conventions(exec, links, bare);
    store(sites, links);
  });
}
