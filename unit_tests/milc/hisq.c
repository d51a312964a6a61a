/* The links and the fermion force, with weights that are not HISQ's, so that none can be built in.
 */

#include <math.h>

#include "tests.h"

enum { count = 3, naik_count = 2 };
static const double level1[6] = {0.2, 0, -0.06, 0.017, -0.003, 0.01};
static const double level2[6] = {0.9, -0.35, -0.21, 0.13, -0.057, -0.17};
static double rows[count + naik_count][2] = {
    {1.4, -0.06}, {-0.6, 0.03}, {2.2, -0.1}, {0.3, 0.07}, {-0.2, 0.05}};

static Matrix *u, *v, *w, *fat, *direction;
static Vector* vectors[count];
static double slope;

/* Re sum over even x of X^dagger D X is h_1 of D's fat links plus h_3 of its long links. */
static double action(double h) {
  const Matrix* unitary = projected(fat_links(moved_links(u, direction, h), level1));
  const Matrix* smeared = fat_links(unitary, level2);
  const Matrix* none = long_links(unitary, 0);
  double sum = 0;
  for (int row = 0; row < count + naik_count; ++row) {
    const Vector* x = vectors[row < count ? row : row - naik_count];
    const Vector* hopped = dslash(links_plus(none, rows[row][0], row < count ? smeared : unitary),
                                  long_links(unitary, rows[row][1]), x);
    for (int i = 0; i < 3 * volume(); ++i) {
      if (parity_of(i / 3) == 0) sum += creal(conj(x[i / 3].e[i % 3]) * hopped[i / 3].e[i % 3]);
    }
  }
  return sum;
}

static void prepare(void) {
  if (u != NULL) return;
  u = rephased(moved_links(unit_links(), random_momenta(), 0.4));
  v = fat_links(u, level1);
  w = projected(v);
  fat = fat_links(w, level2);
  direction = random_momenta();
  for (int k = 0; k < count; ++k) vectors[k] = random_vectors();
  slope = derivative(action, 5e-4);
}

static void test_links(void) {
  const QudaFatLinkArgs_t args = {0};
  const double allowed = tolerance(1e-12, 5e-6);
  void* first = local_links(NULL);
  void* second = local_links(NULL);
  qudaLoadUnitarizedLink(precision, args, level1, local_links(u), first, second);
  expect_links("V", whole_links(first), v, allowed);
  expect_links("W", whole_links(second), w, allowed);

  second = local_links(NULL);
  qudaLoadUnitarizedLink(precision, args, level1, local_links(u), NULL, second);
  expect_links("W without V", whole_links(second), w, allowed);

  qudaLoadKSLink(precision, args, level2, local_links(w), first, second);
  expect_links("fat links", whole_links(first), fat, allowed);
  expect_links("long links", whole_links(second), long_links(w, level2[1]), allowed);

  const double without_staples[6] = {1.0 / 8, -1.0 / 24, 0, 0, 0, 0};
  qudaLoadKSLink(precision, args, without_staples, local_links(w), first, NULL);
  expect_links("one-link smearing", whole_links(first), links_plus(w, -7.0 / 8, w), allowed);
}

static Matrix* force(double step, QudaHisqParams_t params) {
  double* weights[count + naik_count];
  for (int row = 0; row < count + naik_count; ++row) weights[row] = rows[row];
  void* x[count];
  for (int k = 0; k < count; ++k) x[k] = local_vectors(vectors[k]);
  void* result = local_momenta(NULL);
  qudaHisqParamsInit(params);
  qudaHisqForce(precision, count, naik_count, step, weights, x, level2, level1, local_links(w),
                local_links(v), local_links(u), result);
  return whole_momenta(result);
}

static void test_force(void) {
  const QudaHisqParams_t usual = {1, 0, 1e-8, 1e-8, 5e-5};
  const double allowed = tolerance(1e-9, 1e-5) * fabs(slope);
  expect_near("the force along a direction", along(direction, force(1, usual)), slope, allowed);
  const Matrix* half = force(0.5, usual);
  expect_near("half a step", along(direction, half), slope / 2, allowed);

  const Matrix* by_svd = force(1, (QudaHisqParams_t){1, 1, 1e-8, 1e-8, 5e-5});
  expect_near("the force by SVD", along(direction, by_svd), slope, allowed);
  const Matrix* filtered = force(1, (QudaHisqParams_t){1, 0, 1e-8, 1e-8, 10});
  expect("the filter acts", fabs(along(direction, filtered) - slope) > 0.1 * fabs(slope));

  QudaMILCSiteArg_t sites = local_sites(NULL, direction);
  qudaMomLoad(precision, &sites);
  expect_links("the force after qudaMomLoad", force(0.5, usual), half, 0);
  release_sites(&sites);
}

void test_hisq(void) {
  prepare();
  test_links();
  test_force();
}
