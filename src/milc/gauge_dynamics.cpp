// The gauge force, the link update and the return to SU(3).

#include <quarkos/gauge/action.hpp>
#include <quarkos/gauge/momentum.hpp>
#include <quarkos/gauge/unitary.hpp>

#include "gauge_links.hpp"
#include "momenta.hpp"

using namespace quarkos;
using namespace quarkos::milc;

void qudaGaugeForcePhased(int precision, int shapes, double* weights, double step_beta_third,
                          QudaMILCSiteArg_t* sites, int phased) {
  serve(__func__, precision, [&](auto real) {
    using Real = decltype(real);
    require(1 <= shapes && shapes <= 3, "the action has ", shapes,
            " shapes of loop, but the force knows only plaquettes, rectangles and parallelograms; "
            "build MILC without WANT_GF_GPU");
    not_null(weights, "weights");
    // The caller has put β/3 into the step.
    const GaugeCouplings couplings{3, weights[0], shapes > 1 ? weights[1] : 0,
                                   shapes > 2 ? weights[2] : 0};
    const auto& links = current_links<Real>(links_in(precision, sites), phased != 0);
    const auto& momenta = current_momenta<Real>(precision, sites);
    session().kept<GaugeAction<Real>>().add_force(momenta, links, couplings, step_beta_third);
    if (!momenta_are_resident(precision)) store(momenta_in(precision, sites), momenta);
  });
}

void qudaUpdateUPhasedPipeline(int precision, double step, QudaMILCSiteArg_t* sites, int phased,
                               int pipeline) {
  serve(__func__, precision, [&](auto real) {
    using Real = decltype(real);
    const Array array = links_in(precision, sites);
    const auto& links = pipeline != 0 ? current_links<Real>(array, phased != 0)
                                      : load_links<Real>(array, phased != 0);
    update_links(session().exec, links, current_momenta<Real>(precision, sites), step);
    store(array, links);
    if (pipeline != 0) hold_links(array, phased != 0);
  });
}

void qudaUnitarizeSU3Phased(int precision, double tolerance, QudaMILCSiteArg_t* sites, int phased) {
  serve(__func__, precision, [&](auto real) {
    using Real = decltype(real);
    const auto& exec = session().exec;
    const Array array = links_in(precision, sites);
    const auto& links = load_links<Real>(array, phased != 0);
    const auto& bare = gauge_field<Real>(false);
    if (phased != 0) apply_conventions(exec, bare, links);
    reunitarize(exec, bare, tolerance);
    if (phased != 0) apply_conventions(exec, links, bare);
    store(array, links);
  });
}
