// The gauge force, the link update and the return to SU(3).

#include <quarkos/gauge/action.hpp>
#include <quarkos/gauge/momentum.hpp>
#include <quarkos/gauge/unitary.hpp>

#include "gauge_links.hpp"
#include "program.hpp"

using namespace quarkos;
using namespace quarkos::milc;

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
    const auto& links = load_links<Real>(links_in(precision, sites), phased != 0);
    const auto& momenta = load_momenta<Real>(momenta_in(precision, sites));
    session().kept<GaugeAction<Real>>().add_force(momenta, links, couplings, step_beta_third);
    store(momenta_in(precision, sites), momenta);
  });
}

void qudaUpdateUPhasedPipeline(int precision, double step, QudaMILCSiteArg_t* sites, int phased,
                               int /*pipeline*/) {
  serve(__func__, precision, [&](auto real) {
    using Real = decltype(real);
    const Array array = links_in(precision, sites);
    const auto& links = load_links<Real>(array, phased != 0);
    update_links(session().exec, links, load_momenta<Real>(momenta_in(precision, sites)), step);
    store(array, links);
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
