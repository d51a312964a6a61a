/* The gauge force, the link update and the measurements, on links with phases and without. */

#include <math.h>

#include "tests.h"

enum { shape_count = 3 };
static double shape_weights[shape_count] = {1, -0.3, 0.2};
static Matrix *links, *momenta, *direction;
static int shapes; /* in the action */

/* Minus the weighted traces of all loops: the action for beta = 3. */
static double action(double h) {
  const Matrix* u = moved_links(links, direction, h);
  double sum = 0;
  for (int a = 0; a < 8; ++a) {
    for (int b = 0; b < 8; ++b) {
      if (b == a || b == 7 - a) continue;
      /* These meet a loop once for each corner that can start it, in both senses. */
      sum += shape_weights[0] * creal(path_trace(u, (int[]){a, b, 7 - a, 7 - b}, 4)) / 8;
      if (shapes < 2) continue;
      sum += shape_weights[1] * creal(path_trace(u, (int[]){a, a, b, 7 - a, 7 - a, 7 - b}, 6)) / 4;
      for (int c = 0; c < 8 && shapes == 3; ++c) {
        if (c == a || c == 7 - a || c == b || c == 7 - b) continue;
        const int steps[6] = {a, b, c, 7 - a, 7 - b, 7 - c};
        sum += shape_weights[2] * creal(path_trace(u, steps, 6)) / 12;
      }
    }
  }
  return -sum;
}

static const Matrix* with_phases_if(int phased, const Matrix* bare) {
  return phased ? rephased(bare) : bare;
}

static void test_force(int phased) {
  static double slopes[shape_count + 1];
  for (shapes = 1; shapes <= shape_count; ++shapes) {
    if (slopes[shapes] == 0) slopes[shapes] = derivative(action, 5e-4);
    QudaMILCSiteArg_t sites = local_sites(with_phases_if(phased, links), momenta);
    qudaGaugeForcePhased(precision, shapes, shape_weights, 0.25, &sites, phased);
    const Matrix* change = links_plus(site_momenta(&sites), -1, momenta);
    expect_near("the gauge force along a direction", along(direction, change), slopes[shapes] / 4,
                tolerance(1e-9, 1e-5) * fabs(slopes[shapes]));
    release_sites(&sites);
  }
}

static void test_update(int phased) {
  const double allowed = tolerance(1e-14, 2e-6);
  const Matrix* start = with_phases_if(phased, links);
  QudaMILCSiteArg_t sites = local_sites(start, momenta);
  qudaUpdateUPhased(precision, 0.3, &sites, phased);
  expect_links("updated links", site_links(&sites), moved_links(start, momenta, 0.3), allowed);

  void* array = local_links(start);
  qudaUpdateU(precision, 0.3, local_momenta(momenta), array);
  expect_links("an updated array", whole_links(array), moved_links(start, momenta, 0.3), allowed);

  set_site_links(&sites, start);
  qudaUpdateUPhasedPipeline(precision, 0.1, &sites, phased, 1);
  qudaUpdateUPhasedPipeline(precision, 0.1, &sites, phased, 1);
  expect_links("links in a pipeline", site_links(&sites), moved_links(start, momenta, 0.2),
               allowed);

  /* As when a trajectory is rejected. */
  set_site_links(&sites, links_plus(start, 1e-5, start));
  qudaUnitarizeSU3Phased(precision, 1e-4, &sites, phased);
  expect_links("reunitarised links", site_links(&sites), start, allowed);
  set_site_links(&sites, moved_links(start, momenta, 0.3));
  qudaUpdateUPhasedPipeline(precision, -0.3, &sites, phased, 1);
  expect_links("links after a pipeline", site_links(&sites), start, allowed);
  qudaUnitarizeSU3Phased(precision, 1e-4, &sites, phased);
  release_sites(&sites);
}

static void test_gauge_fixing(void) {
  for (unsigned axes = 3; axes <= 4; ++axes) {
    QudaMILCSiteArg_t sites = local_sites(links, momenta);
    qudaGaugeFixingOVR(precision, axes, 2000, 20, 1.7, 1e-14, 20, axes % 2, &sites);
    const Matrix* fixed = site_links(&sites);
    const int square[4] = {0, 3, 7, 4};
    expect_near("a fixed plaquette", path_trace(fixed, square, 4), path_trace(links, square, 4),
                tolerance(1e-11, 1e-4));
    /* The site 0 has the neighbour behind it at the far end of each axis. */
    double divergence = 0;
    for (int mu = 0, stride = 1; mu < (int)axes; stride *= extents[mu++]) {
      const Matrix change = scaled_sum(fixed[mu], -1, fixed[4 * stride * (extents[mu] - 1) + mu]);
      divergence += creal(change.e[0][1] - change.e[1][0]);
    }
    expect_near("the gauge condition", divergence, 0, 3e-6);
    release_sites(&sites);
  }
}

/* MILC promises to leave these arrays alone, but a program of one's own may not. */
static void test_changes_between_calls(void) {
  const double allowed = tolerance(1e-14, 2e-6);
  const Matrix* start = rephased(links);
  QudaMILCSiteArg_t sites = local_sites(start, momenta);
  qudaMomLoad(precision, &sites);
  expect_near("the momenta's action", qudaMomAction(precision, &sites),
              -along(momenta, momenta) / 2 - 16 * volume(), tolerance(1e-10, 1e-4));
  qudaUpdateUPhasedPipeline(precision, 0.1, &sites, 1, 1);

  set_site_links(&sites, start);
  set_site_momenta(&sites, direction);
  expect_near("changed momenta's action", qudaMomAction(precision, &sites),
              -along(direction, direction) / 2 - 16 * volume(), tolerance(1e-10, 1e-4));
  qudaUpdateUPhasedPipeline(precision, 0.1, &sites, 1, 1);
  expect_links("changed links and momenta", site_links(&sites), moved_links(start, direction, 0.1),
               allowed);

  set_site_links(&sites, start);
  qudaGaugeForcePhased(precision, shape_count, shape_weights, 0.2, &sites, 1);
  const Matrix* kicked = site_momenta(&sites);
  qudaMomSave(precision, &sites);
  expect_links("saved momenta", site_momenta(&sites), kicked, 0);
  QudaMILCSiteArg_t fresh = local_sites(start, direction);
  qudaGaugeForcePhased(precision, shape_count, shape_weights, 0.2, &fresh, 1);
  expect_links("the force on changed links", kicked, site_momenta(&fresh), 0);
  release_sites(&fresh);
  release_sites(&sites);
}

static void expect_plaquettes(const double plaquettes[3]) {
  double sums[2] = {0, 0};
  for (int mu = 0; mu < 4; ++mu) {
    for (int nu = 0; nu < mu; ++nu) {
      sums[mu == 3] += creal(path_trace(links, (int[]){mu, nu, 7 - mu, 7 - nu}, 4)) / volume() / 9;
    }
  }
  const double allowed = tolerance(1e-14, 1e-7);
  expect_near("the plaquette", plaquettes[0], (sums[0] + sums[1]) / 2, allowed);
  expect_near("the spatial plaquette", plaquettes[1], sums[0], allowed);
  expect_near("the temporal plaquette", plaquettes[2], sums[1], allowed);
}

static void expect_polyakov_loop(const double loop[2], int axis) {
  int* steps = scratch(extents[axis], sizeof(int));
  for (int i = 0; i < extents[axis]; ++i) steps[i] = axis;
  expect_near("the Polyakov loop", loop[0] + I * loop[1],
              path_trace(links, steps, extents[axis]) / volume(), tolerance(1e-14, 2e-7));
}

/* The last two reach further than the first ones, and than some local extents. */
enum { loop_count = 5, max_length = 12 };
static int loop_steps[loop_count][max_length] = {{0, 3, 7, 4},
                                                 {6, 6, 2, 1, 1, 5},
                                                 {0, 5, 3, 7, 2, 4},
                                                 {7, 7, 7, 4, 1, 0, 0, 0, 6, 3},
                                                 {2, 2, 2, 2, 2, 1, 5, 5, 5, 5, 5, 6}};
static int loop_lengths[loop_count] = {4, 6, 6, 10, 12};
static double loop_weights[loop_count] = {1, -2, 0.5, 1, 3};

static void expect_traces(const double* traces, int count) {
  for (int i = 0; i < count; ++i) {
    expect_near("a loop's trace", traces[2 * i] + I * traces[2 * i + 1],
                loop_weights[i] * path_trace(links, loop_steps[i], loop_lengths[i]) / volume(),
                tolerance(1e-13, 2e-7));
  }
}

static void test_measurements(int phased) {
  QudaMILCSiteArg_t sites = local_sites(with_phases_if(phased, links), NULL);
  int* steps[loop_count];
  for (int i = 0; i < loop_count; ++i) steps[i] = loop_steps[i];
  {
    double out[2 * loop_count];
    qudaPlaquettePhased(precision, out, &sites, phased);
    expect_plaquettes(out);
    for (int axis = 0; axis < 4; ++axis) {
      qudaPolyakovLoopPhased(precision, out, axis, &sites, phased);
      expect_polyakov_loop(out, axis);
    }
    qudaGaugeLoopTracePhased(precision, out, steps, loop_lengths, loop_weights, 3, max_length,
                             1.0 / volume(), &sites, phased);
    expect_traces(out, 3);
  }
  double plaquettes[3] = {0};
  double loop[2] = {0};
  double traces[2 * loop_count] = {0};
  qudaGaugeMeasurementsPhased(precision, plaquettes, loop, 3, traces, steps, loop_lengths,
                              loop_weights, loop_count, max_length, 1.0 / volume(), &sites, phased);
  expect_plaquettes(plaquettes);
  expect_polyakov_loop(loop, 3);
  expect_traces(traces, loop_count);
  release_sites(&sites);
}

void test_gauge(void) {
  if (links == NULL) {
    links = moved_links(unit_links(), random_momenta(), 0.4);
    momenta = random_momenta();
    direction = random_momenta();
  }
  for (int phased = 0; phased < 2; ++phased) {
    test_force(phased);
    test_update(phased);
    test_measurements(phased);
  }
  test_gauge_fixing();
  test_changes_between_calls();
}
