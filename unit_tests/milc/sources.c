/* What MILC's arguments mean for shifts, spin-taste operators, smearing and contractions. */

#include <math.h>

#include "tests.h"

static Vector* times(double factor, const Vector* a, double other_factor, const Vector* b) {
  Vector* sum = scratch((size_t)volume(), sizeof(Vector));
  for (int i = 0; i < 3 * volume(); ++i)
    sum[i / 3].e[i % 3] = factor * a[i / 3].e[i % 3] + other_factor * b[i / 3].e[i % 3];
  return sum;
}

/* Each call passes new values in the same array, and does not ask for a refresh. */
static Vector* shifted(const Matrix* links, const Vector* in, int axis, int sense) {
  static void* arrays[3];
  if (arrays[precision] == NULL) arrays[precision] = local_links(NULL);
  set_links(arrays[precision], links);
  void* out = local_vectors(NULL);
  qudaShift(precision, precision, arrays[precision], local_vectors(in), out, axis, sense, 0);
  return whole_vectors(out);
}

static void expect_all(const char* what, const Vector* vectors, const Vector* expected) {
  for (int parity = 0; parity < 2; ++parity)
    expect_vectors(what, vectors, expected, parity, tolerance(1e-14, 1e-6));
}

void test_sources(void) {
  const Matrix* links = rephased(moved_links(unit_links(), random_momenta(), 0.4));
  const Vector* in = random_vectors();
  const Vector* zero = times(0, in, 0, in);

  const Vector* hops = zero;
  const Vector* laplacian = times(-6, in, 0, in);
  expect_all("a hop on unit links and back",
             shifted(unit_links(), shifted(unit_links(), in, 0, 1), 0, 2), in);
  for (int axis = 0; axis < 4; ++axis) {
    const Vector* ahead = shifted(links, in, axis, 1);
    const Vector* behind = shifted(links, in, axis, 2);
    expect_all("both senses", shifted(links, in, axis, 3), times(0.5, ahead, 0.5, behind));
    hops = times(1, hops, 1, times(1, ahead, -1, behind));
    if (axis == 3) continue;
    laplacian = times(1, laplacian, 1,
                      times(1, shifted(links, ahead, axis, 1), 1, shifted(links, behind, axis, 2)));
  }
  expect_vectors("the hops of D", hops, dslash(links, long_links(links, 0), in), 0,
                 tolerance(1e-14, 2e-6));

  void* out = local_vectors(in);
  qudaTwoLinkGaussianSmear(precision, precision, local_links(links), out,
                           (QudaTwoLinkQuarkSmearArgs_t){1, 0.8, -1, 3, 0, 0});
  qudaFreeTwoLink();
  expect_all("a step of smearing", whole_vectors(out), times(1, in, 0.04, laplacian));

  qudaSpinTaste(precision, precision, NULL, local_vectors(in), out, 15, 15, 0);
  expect_all("the Goldstone pion", whole_vectors(out), in);
  qudaSpinTaste(precision, precision, local_links(links), local_vectors(in), out, 0, 8, 0);
  Vector* signed_hops = shifted(links, in, 3, 3);
  for (int i = 0; i < 3 * volume(); ++i)
    signed_hops[i / 3].e[i % 3] *= pow(-1, coordinate(i / 3, 3));
  expect_all("one link in time", whole_vectors(out), signed_hops);
  qudaSpinTasteAbout((int[]){1, 0, 2, 3}, precision, precision, local_links(links),
                     local_vectors(in), out, 0, 8, 0);
  expect_all("about an odd time", whole_vectors(out), times(-1, signed_hops, 0, in));

  QudaFFTSymmType types[8] = {QUDA_FFT_SYMM_EVEN, QUDA_FFT_SYMM_EVEN, QUDA_FFT_SYMM_EO,
                              QUDA_FFT_SYMM_EO,   QUDA_FFT_SYMM_EO,   QUDA_FFT_SYMM_ODD,
                              QUDA_FFT_SYMM_EO,   QUDA_FFT_SYMM_EO};
  QudaContractArgs_t args = {2, (int[]){0, 0, 0, 0, 2, 1, 0, 0}, types, (int[]){1, 0, 0, 5}, 0, 0};
  double complex* sums = scratch(2 * (size_t)extents[3], sizeof(double complex));
  sums[extents[3] + 3] = 7;
  qudaContractFT(precision, &args, local_vectors(in), local_vectors(hops), (double*)sums);
  double complex expected = 7;
  const double turn = 2 * acos(-1);
  for (int i = 0; i < 3 * volume(); ++i) {
    const int site = i / 3;
    if (coordinate(site, 3) != 3) continue;
    expected += conj(in[site].e[i % 3]) * hops[site].e[i % 3] *
                cexp(I * turn * 2 * (coordinate(site, 0) - 1) / extents[0]) * I *
                sin(turn * coordinate(site, 1) / extents[1]);
  }
  expect_near("a contraction, added on", sums[extents[3] + 3], expected, tolerance(1e-13, 1e-5));
}
