#include <math.h>
#include <string.h>

#include "tests.h"

void misuse(const char* name) {
  const double weights[6] = {1.0 / 8, 0, -1.0 / 16, 1.0 / 64, -1.0 / 384, 0};
  const QudaFatLinkArgs_t args = {0};
  const Matrix* bare = unit_links();
  void* phased = local_links(rephased(bare));
  void* out = local_links(NULL);
  QudaMILCSiteArg_t sites = local_sites(rephased(bare), random_momenta());
  double numbers[4] = {1, 1, 1, 1};

  if (strcmp(name, "precision") == 0) {
    qudaLoadKSLink(3, args, weights, phased, out, NULL);
  } else if (strcmp(name, "one_rank") == 0) {
    /* The other ranks wait for this one's halo. */
    qudaLoadKSLink(precision, args, weights, rank == 0 ? NULL : phased, out, NULL);
  } else if (strcmp(name, "no_phases") == 0) {
    qudaLoadUnitarizedLink(precision, args, weights, local_links(bare), NULL, out);
  } else if (strcmp(name, "nan_source") == 0 || strcmp(name, "no_tolerance") == 0) {
    const int nan = strcmp(name, "nan_source") == 0;
    Vector* source = random_vectors();
    if (nan) source[0].e[0] = NAN;
    qudaInvert(precision, precision, 0.1, (QudaInvertArgs_t){100, QUDA_EVEN_PARITY, 0, 1, 0},
               nan ? 1e-8 : 0, 0, phased, phased, local_vectors(source),
               local_vectors(random_vectors()), &numbers[0], &numbers[1], &(int){-1});
  } else if (strcmp(name, "zero_links") == 0) {
    void* zero = local_links(scratch(4 * volume(), sizeof(Matrix)));
    qudaDslash(precision, precision, (QudaInvertArgs_t){100, QUDA_EVEN_PARITY, 0, 1, 0}, zero, zero,
               local_vectors(random_vectors()), local_vectors(random_vectors()), &(int){-1});
  } else if (strcmp(name, "eigenvector_file") == 0) {
    qudaInvertDeflatable(precision, precision, 0.1,
                         (QudaInvertArgs_t){100, QUDA_EVEN_PARITY, 0, 1, 0},
                         (QudaEigensolverArgs_t){.n_ev_deflate = 4, .vec_infile = "modes"}, 1e-8, 0,
                         phased, phased, local_vectors(random_vectors()),
                         local_vectors(random_vectors()), &numbers[0], &numbers[1], &(int){-1});
  } else if (strcmp(name, "not_unitary") == 0) {
    qudaUnitarizeSU3Phased(precision, 1e-4, &sites, 0);
  } else if (strcmp(name, "shapes") == 0) {
    qudaGaugeForcePhased(precision, 4, numbers, 0.1, &sites, 1);
  } else if (strcmp(name, "open_loop") == 0) {
    int* steps = (int[]){0, 1, 7};
    qudaGaugeLoopTracePhased(precision, numbers, &steps, (int[]){3}, numbers, 1, 3, 1, &sites, 1);
  } else if (strcmp(name, "small_site") == 0) {
    sites.size = sites.mom_offset + 8;
    qudaMomAction(precision, &sites);
  } else if (strcmp(name, "chairs") == 0) {
    qudaGaugeForcePhased(precision, 3, numbers, 0.1, &sites, 1);
  } else if (strcmp(name, "freed_twice") == 0) {
    qudaFreePinned(sites.site);
    qudaFreePinned(sites.site);
  } else if (strcmp(name, "finalized") == 0) {
    finalize_quda();
    qudaMomAction(precision, &sites);
  }
}
