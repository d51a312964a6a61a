/* MILC's own results for its sample configuration. */

#include <stdio.h>
#include <stdlib.h>

#include "tests.h"

static const char* folder;

/* A .npy file ends with its values, which here are little-endian complex doubles. */
static void* values_of(const char* name, size_t bytes) {
  char path[4096];
  snprintf(path, sizeof path, "%s/reference/%s.npy", folder, name);
  FILE* file = fopen(path, "rb");
  void* values = scratch(1, bytes);
  if (file == NULL || fseek(file, -(long)bytes, SEEK_END) != 0 ||
      fread(values, bytes, 1, file) != 1) {
    printf("FAILED: cannot read %s\n", path);
    exit(EXIT_FAILURE);
  }
  fclose(file);
  return values;
}

static Matrix* links_of(const char* name) { return values_of(name, 4 * sizeof(Matrix) * volume()); }

static Vector* vectors_of(const char* name, int count) {
  return values_of(name, count * sizeof(Vector) * volume());
}

void test_against_reference(const char* data_dir) {
  folder = data_dir;
  const double level1[6] = {1.0 / 8, 0, -1.0 / 16, 1.0 / 64, -1.0 / 384, 0};
  const double level2[6] = {1, -1.0 / 24, -1.0 / 16, 1.0 / 64, -1.0 / 384, -1.0 / 8};
  const double allowed = tolerance(1e-12, 5e-6);
  const QudaFatLinkArgs_t args = {1};

  const Matrix* phased = rephased(links_of("links"));
  QudaMILCSiteArg_t sites = local_sites(phased, NULL);
  double plaquettes[3];
  qudaPlaquettePhased(precision, plaquettes, &sites, 1);
  expect_near("the spatial plaquette", plaquettes[1], 0.5745827579878, tolerance(1e-12, 1e-7));
  expect_near("the temporal plaquette", plaquettes[2], 0.5635286827214, tolerance(1e-12, 1e-7));
  release_sites(&sites);

  void* u = local_links(phased);
  void* v = local_links(NULL);
  void* w = local_links(NULL);
  void* fat = local_links(NULL);
  void* lng = local_links(NULL);
  qudaLoadUnitarizedLink(precision, args, level1, u, v, w);
  qudaLoadKSLink(precision, args, level2, w, fat, lng);
  expect_links("v", whole_links(v), links_of("v"), allowed);
  expect_links("w", whole_links(w), links_of("w"), allowed);
  expect_links("fat", whole_links(fat), links_of("fat"), allowed);
  expect_links("long", whole_links(lng), links_of("long"), allowed);

  const Vector* vectors = vectors_of("vectors", 3);
  void* y = local_vectors(vectors);
  QudaInvertArgs_t solve = {2000, QUDA_ODD_PARITY, 0, 1, 0};
  qudaDslash(precision, precision, solve, fat, lng, y, y, &(int){-1});
  expect_vectors("dslash", whole_vectors(y), vectors_of("dslash", 1), QUDA_ODD_PARITY, allowed);
  solve.evenodd = QUDA_EVEN_PARITY;
  double residuals[2];
  qudaInvert(precision, 2, 0.05, solve, 1e-13, 0, fat, lng, local_vectors(vectors), y,
             &residuals[0], &residuals[1], &(int){0});
  expect_vectors("solve", whole_vectors(y), vectors_of("solve", 1), QUDA_EVEN_PARITY,
                 tolerance(1e-10, 1e-4));

  const double residues[3] = {0.7, -0.3, 1.1};
  const double epsilon = -0.2;
  double rows[4][2] = {[3] = {2 * residues[2] * epsilon / 8, -2 * residues[2] * epsilon / 24}};
  double* weights[4] = {rows[0], rows[1], rows[2], rows[3]};
  void* x[3];
  for (int k = 0; k < 3; ++k) {
    x[k] = local_vectors(vectors + k * volume());
    rows[k][0] = 2 * residues[k];
    rows[k][1] = -2 * residues[k] / 24;
  }
  for (int filtered = 0; filtered < 2; ++filtered) {
    const char* name = filtered ? "force_filtered" : "force";
    void* force = local_momenta(NULL);
    qudaHisqParamsInit((QudaHisqParams_t){1, 0, 1e-8, 1e-8, filtered ? 0.2 : 5e-5});
    qudaHisqForce(precision, 3, 1, 1, weights, x, level2, level1, w, v, u, force);
    expect_links(name, whole_momenta(force), links_of(name), allowed);
  }
}
