#include <quarkos/measure/gauge_fixing.hpp>

#include <quarkos/base/require.hpp>
#include <quarkos/gauge/unitary.hpp>

#include "arrays.hpp"

using namespace quarkos::milc;

void qudaGaugeFixingOVR(int precision, unsigned axes, int max_sweeps, int /*verbose_interval*/,
                        double overrelaxation, double tolerance, unsigned /*reunitarize_interval*/,
                        unsigned stop_on_theta, QudaMILCSiteArg_t* sites) {
  serve(__func__, precision, [&](auto real) {
    require(axes == 3 || axes == 4, "there are ", axes,
            " axes, but there must be 3 for Coulomb gauge or 4 for Landau gauge");
    quarkos::GaugeFixOptions options{
        .gauge = axes == 3 ? quarkos::Gauge::coulomb : quarkos::Gauge::landau,
        .max_sweeps = max_sweeps,
        .overrelaxation = overrelaxation};
    if (stop_on_theta != 0) {
      options.tolerance = tolerance;
    } else {
      options.least_gain = tolerance;
    }
    const Array array = member_of<quarkos::kind::Links, decltype(real)>(sites);
    const auto links = gauge_field<double>(false);
    load(links, array);
    const auto [sweeps, theta] = fix_gauge(session().exec, links, options);
    reunitarize(session().exec, links);  // as MILC's own does
    store(array, links);
    const bool was_cut = sweeps == max_sweeps && stop_on_theta == 0;
    session().say(was_cut ? QUDA_SILENT : QUDA_SUMMARIZE,
                  quarkos::concatenate(was_cut ? "warning: gauge fixing reached its limit of "
                                               : "gauge fixing took ",
                                       sweeps, " sweeps, and theta is ", theta));
  });
}
