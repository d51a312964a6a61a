/* The operator and the solvers. Residuals are recomputed here, from the plain operator. */

#include <limits.h>
#include <math.h>
#include <string.h>

#include "tests.h"

static const double mass = 0.1;
static Matrix *fat, *lng;
static Vector *source, *other;
static void *local_fat, *local_lng;

typedef struct {
  double overall, by_site;
} Residuals;

static Residuals residuals_of(const Vector* x, double shift, int parity) {
  const Vector* twice = dslash(fat, lng, dslash(fat, lng, x));
  double rr = 0;
  double bb = 0;
  double ratios = 0;
  for (int site = 0; site < volume(); ++site) {
    if (parity_of(site) != parity) continue;
    double here = 0;
    double xx = 0;
    for (int c = 0; c < 3; ++c) {
      here += pow(cabs(source[site].e[c] - shift * x[site].e[c] + twice[site].e[c]), 2);
      bb += pow(cabs(source[site].e[c]), 2);
      xx += pow(cabs(x[site].e[c]), 2);
    }
    rr += here;
    ratios += here / xx;
  }
  return (Residuals){sqrt(rr / bb), sqrt(2 * ratios / volume())};
}

/* What rounding the links and the solution to the arrays' precision can add to a residual. */
static double rounding(void) { return tolerance(1e-14, 1e-6); }

static void expect_other_parity_kept(const Vector* result, int parity) {
  expect_vectors("the other parity", result, whole_vectors(local_vectors(other)), 1 - parity, 0);
}

static void test_dslash(int parity) {
  const QudaInvertArgs_t args = {INT_MIN, (QudaParity)parity, INT_MAX, 1, 0};
  const double allowed = tolerance(1e-13, 5e-6);
  void* out = local_vectors(other);
  int iterations = 0;
  qudaDslash(precision, precision, args, local_fat, local_lng, local_vectors(source), out,
             &iterations);
  expect_vectors("D x", whole_vectors(out), dslash(fat, lng, source), parity, allowed);
  expect_other_parity_kept(whole_vectors(out), parity);

  out = local_vectors(other);
  iterations = 0;
  qudaDslash(precision, precision, args, local_fat, local_lng, out, out, &iterations);
  expect_vectors("D x in place", whole_vectors(out), dslash(fat, lng, other), parity, allowed);
  expect_other_parity_kept(whole_vectors(out), parity);
}

/* Returns the iterations. */
static int invert(int working, QudaInvertArgs_t args, Residuals targets, void* x,
                  Residuals* reported) {
  int iterations = 0;
  qudaInvert(precision, working, mass, args, targets.overall, targets.by_site, local_fat, local_lng,
             local_vectors(source), x, &reported->overall, &reported->by_site, &iterations);
  const Residuals found = residuals_of(whole_vectors(x), 4 * mass * mass, args.evenodd);
  expect_near("the reported residual", reported->overall, found.overall, rounding());
  expect_near("the reported site residual", reported->by_site, found.by_site, 2 * rounding());
  expect_other_parity_kept(whole_vectors(x), args.evenodd);
  return iterations;
}

static void test_invert(int parity) {
  Residuals reached;
  for (int working = 1; working <= 2; ++working) {
    const double target = working == 2 || precision == 2 ? 1e-11 : 1e-5;
    for (int mixed = 0; mixed <= 2; ++mixed) {
      const QudaInvertArgs_t args = {2000, (QudaParity)parity, mixed, 1, 0};
      const int iterations =
          invert(working, args, (Residuals){target, 0}, local_vectors(other), &reached);
      expect("the solve converges", iterations > 0 && reached.overall < target);
    }
  }

  QudaInvertArgs_t args = {2000, (QudaParity)parity, 0, 1, 0};
  const double target = tolerance(1e-10, 2e-5);
  void* x = local_vectors(other);
  /* As in MILC, the site residual must fall below the square of its tolerance. */
  invert(precision, args, (Residuals){0.1, sqrt(target)}, x, &reached);
  expect("the site tolerance is met", reached.by_site < target);
  expect("a good guess needs no iterations",
         invert(precision, args, (Residuals){1e-3, 0}, x, &reached) == 0);
  invert(precision, args, (Residuals){0, sqrt(target)}, local_vectors(other), &reached);
  expect("the site tolerance alone is met", reached.by_site < target);

  args.max_iter = 2;
  const int iterations =
      invert(precision, args, (Residuals){target, 0}, local_vectors(other), &reached);
  expect("a solve that is cut short says so", iterations == 2 && reached.overall > target);
}

/* The first source is zero, and the others share the iterations of one. */
static void test_several_sources(int parity, int mixed) {
  enum { count = 4 };
  const QudaInvertArgs_t args = {2000, (QudaParity)parity, mixed, 1, 0};
  const Residuals targets = {tolerance(1e-10, 2e-5), sqrt(tolerance(1e-10, 2e-5))};
  Vector* wholes[count];
  void* b[count];
  void* x[count];
  for (int k = 0; k < count; ++k) {
    wholes[k] = random_vectors();
    if (k == 0) memset(wholes[k], 0, (size_t)volume() * sizeof(Vector));
    b[k] = local_vectors(wholes[k]);
    x[k] = local_vectors(other);
  }
  Residuals reported;
  int iterations = 0;
  qudaInvertMsrc(precision, precision, mass, args, targets.overall, targets.by_site, local_fat,
                 local_lng, b, x, &reported.overall, &reported.by_site, &iterations, count);
  expect_vectors("the solution of zero", whole_vectors(x[0]), wholes[0], parity, 0);
  Residuals worst = {0, 0};
  for (int k = 1; k < count; ++k) {
    source = wholes[k];
    const Residuals found = residuals_of(whole_vectors(x[k]), 4 * mass * mass, parity);
    worst = (Residuals){fmax(worst.overall, found.overall), fmax(worst.by_site, found.by_site)};
    expect_other_parity_kept(whole_vectors(x[k]), parity);
  }
  expect_near("the largest residual", reported.overall, worst.overall, rounding());
  expect_near("the largest site residual", reported.by_site, worst.by_site, 2 * rounding());
  expect("all sources converge",
         reported.overall < targets.overall && reported.by_site < pow(targets.by_site, 2));
  const int alone = invert(precision, args, targets, local_vectors(other), &reported);
  expect("they share their iterations", iterations < 3 * alone / 2);
}

static void test_multishift(int parity, int mixed, double first) {
  enum { count = 4 };
  double shifts[count] = {0.04, 0.3, 0.1, 20};
  const double targets[count] = {first, 0, first / 2, 1e-14};
  const double site_targets[count] = {0, 0, sqrt(first / 4), 0};
  void* x[count];
  for (int k = 0; k < count; ++k) x[k] = local_vectors(k == 0 ? NULL : other);
  double reported[count];
  double by_site[count];
  int iterations = 0;
  const QudaInvertArgs_t args = {2000, (QudaParity)parity, mixed, 1, 0};
  qudaMultishiftInvert(precision, precision, count, shifts, args, targets, site_targets, local_fat,
                       local_lng, local_vectors(source), x, reported, by_site, &iterations);
  expect("the shifted solve iterates", iterations > 0);
  for (int k = 0; k < count; ++k) {
    const Residuals found = residuals_of(whole_vectors(x[k]), shifts[k], parity);
    /* A 0 keeps that shift going, which in double takes it far below the first. */
    const double gain = precision == 2 && mixed == 0 ? shifts[0] / shifts[k] : 1;
    const double target = targets[k] == 0 ? first * gain : targets[k];
    expect_near("a shift's reported residual", reported[k], found.overall, rounding());
    expect("a shift converges", reported[k] <= fmax(target, rounding()));
    if (site_targets[k] > 0) {
      expect_near("a shift's site residual", by_site[k], found.by_site, 2 * rounding());
      expect("a shift's site tolerance is met", by_site[k] < pow(site_targets[k], 2));
    }
    if (k > 0) expect_other_parity_kept(whole_vectors(x[k]), parity);
  }
}

/* qudaDslash sees these first. The operators of the solvers' other precisions must follow. */
static void draw_new_problem(void) {
  source = random_vectors();
  other = random_vectors();
  const Matrix* links = rephased(moved_links(unit_links(), random_momenta(), 0.4));
  fat = links_plus(links, 0.05, random_momenta());
  lng = long_links(links, -1.0 / 24);
  local_fat = local_links(fat);
  local_lng = local_links(lng);
}

static void negate(Matrix* link) { *link = scaled_sum(*link, -2, *link); }

/* MILC changes the boundary in place, with no sign to the library. Each change here is to one link,
 * so to one rank, or to signs alone. */
static void test_changed_links(void) {
  const QudaInvertArgs_t args = {2000, QUDA_EVEN_PARITY, 2, 1, 0};
  const double target = tolerance(1e-10, 2e-5);
  for (int change = 0; change < 3; ++change) {
    if (change == 0) {
      for (int site = 0; site < volume(); ++site) {
        if (coordinate(site, 3) == extents[3] - 1) negate(&fat[4 * site + 3]);
      }
    } else {
      negate(change == 1 ? &lng[4 * volume() - 1] : &fat[0]);
    }
    set_links(local_fat, fat);
    set_links(local_lng, lng);
    Residuals reached;
    if (change == 0) {
      invert(precision, args, (Residuals){target, 0}, local_vectors(other), &reached);
    } else if (change == 1) {
      test_multishift(0, 0, 1e-4);
    } else {
      test_dslash(0);
    }
  }
}

/* Returns the iterations. */
static int invert_deflated(int parity, double quark_mass, int count) {
  const QudaInvertArgs_t args = {2000, (QudaParity)parity, 2, 1, 0};
  const QudaEigensolverArgs_t modes = {.n_ev_deflate = count, .tol = 1e-12};
  const double target = tolerance(1e-10, 2e-5);
  void* x = local_vectors(other);
  Residuals reported;
  int iterations = 0;
  qudaInvertDeflatable(precision, precision, quark_mass, args, modes, target, 0, local_fat,
                       local_lng, local_vectors(source), x, &reported.overall, &reported.by_site,
                       &iterations);
  expect("a deflated solve converges",
         residuals_of(whole_vectors(x), 4 * quark_mass * quark_mass, parity).overall <
             target + rounding());
  return iterations;
}

static void test_deflation(void) {
  enum { count = 48 };
  const int plain = invert_deflated(0, mass, 0);
  const int deflated = invert_deflated(0, mass, count);
  expect("modes save iterations", deflated < 3 * plain / 4);
  expect("they do on the other parity", invert_deflated(1, mass, count) < 3 * plain / 4);
  test_multishift(1, 1, 1e-4);

  draw_new_problem();
  invert_deflated(0, /*quark_mass=*/5, count);
  expect("other links get their own", invert_deflated(0, mass, count) < 3 * plain / 4);

  QudaGaugeParam gauge = newQudaGaugeParam();
  QudaInvertParam matrix = newQudaInvertParam();
  QudaEigParam wanted = newQudaEigParam();
  gauge.cpu_prec = matrix.cpu_prec = precision == 2 ? QUDA_DOUBLE_PRECISION : QUDA_SINGLE_PRECISION;
  gauge.type = QUDA_ASQTAD_FAT_LINKS;
  loadGaugeQuda(local_fat, &gauge);
  gauge.type = QUDA_ASQTAD_LONG_LINKS;
  loadGaugeQuda(local_lng, &gauge);
  wanted.invert_param = &matrix;
  wanted.n_conv = count;
  wanted.tol = 1e-11;
  void* vectors[count];
  double complex values[count];
  for (int k = 0; k < count; ++k) vectors[k] = local_vectors(other);
  eigensolveQuda(vectors, values, &wanted);
  const Vector* last = whole_vectors(vectors[count - 1]);
  Vector* image = dslash(fat, lng, dslash(fat, lng, last));
  for (int i = 0; i < 3 * volume(); ++i) image[i / 3].e[i % 3] /= -values[count - 1];
  expect_vectors("-D^2 v / lambda", image, last, 0, tolerance(1e-11, 1e-6));
  expect_other_parity_kept(last, 0);

  qudaCleanUpDeflationSpace();
  qudaLoadDeflationSpace(precision, precision, local_fat, local_lng, 0,
                         (QudaInvertArgs_t){1, QUDA_EVEN_PARITY, 0, 1, 0},
                         (QudaEigensolverArgs_t){.n_conv = count}, vectors, QUDA_MILC_EIG_LOAD);
  expect("all given modes serve", invert_deflated(0, mass, 1) < 3 * plain / 4);
  qudaCleanUpDeflationSpace();
}

void test_operator(void) {
  draw_new_problem();
  test_dslash(0);
  test_dslash(1);
}

void test_solvers(void) {
  for (int parity = 0; parity < 2; ++parity) {
    draw_new_problem();
    test_dslash(parity);
    test_invert(parity);
    for (int mixed = 0; mixed <= 2; ++mixed) {
      test_several_sources(parity, mixed);
      test_multishift(parity, mixed, 1e-4);
      if (precision == 2) test_multishift(parity, mixed, 1e-11);
    }
  }
  test_changed_links();
  test_deflation();
}
