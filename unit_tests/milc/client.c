#include "client.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "layout.h"

int precision = 2;
int failures = 0;

enum { link_reals = 72, momentum_reals = 40, vector_reals = 6, filler = 0x5a };

static int local_volume;
static int* site_at; /* the global number of each local site, in MILC's order */

void start_library(const int lattice[4], const int grid[4]) {
  memcpy(extents, lattice, sizeof extents);
  local_volume = volume() / ranks;
  site_at = scratch(local_volume, sizeof(int));
  set_up_layout(grid);
  for (int site = 0; site < volume(); ++site) {
    if (owner_of(site) == rank) site_at[index_of(site)] = site;
  }

  int temporary[4];
  memcpy(temporary, lattice, sizeof temporary);
  qudaInit((QudaInitArgs_t){QUDA_SUMMARIZE, {temporary, grid, 0}});
  memset(temporary, 0, sizeof temporary);
}

static size_t real_bytes(void) { return precision == 1 ? sizeof(float) : sizeof(double); }

static void scatter(char* local, size_t stride, const double* whole, int reals) {
  for (int i = 0; i < local_volume; ++i) {
    for (int r = 0; r < reals; ++r) {
      const double value = whole == NULL ? NAN : whole[site_at[i] * reals + r];
      if (precision == 1) {
        ((float*)(local + i * stride))[r] = (float)value;
      } else {
        ((double*)(local + i * stride))[r] = value;
      }
    }
  }
}

static double* gather(const char* local, size_t stride, int reals) {
  double* whole = scratch((size_t)volume() * reals, sizeof(double));
  for (int i = 0; i < local_volume; ++i) {
    const char* site = local + i * stride;
    for (int r = 0; r < reals; ++r) {
      whole[site_at[i] * reals + r] =
          precision == 1 ? ((const float*)site)[r] : ((const double*)site)[r];
    }
  }
  sum_over_ranks(whole, (size_t)volume() * reals);
  return whole;
}

static const int rows[3] = {0, 0, 1};
static const int columns[3] = {1, 2, 2};

static double* packed(const Matrix* momenta) {
  if (momenta == NULL) return NULL;
  double* reals = scratch((size_t)volume() * momentum_reals, sizeof(double));
  for (int link = 0; link < 4 * volume(); ++link) {
    for (int i = 0; i < 3; ++i) {
      reals[10 * link + 2 * i] = creal(momenta[link].e[rows[i]][columns[i]]);
      reals[10 * link + 2 * i + 1] = cimag(momenta[link].e[rows[i]][columns[i]]);
      reals[10 * link + 6 + i] = cimag(momenta[link].e[i][i]);
    }
  }
  return reals;
}

static Matrix* unpacked(const double* reals) {
  Matrix* momenta = scratch(4 * (size_t)volume(), sizeof(Matrix));
  double padding = 0;
  for (int link = 0; link < 4 * volume(); ++link, reals += 10) {
    for (int i = 0; i < 3; ++i) {
      momenta[link].e[rows[i]][columns[i]] = reals[2 * i] + I * reals[2 * i + 1];
      momenta[link].e[columns[i]][rows[i]] = -reals[2 * i] + I * reals[2 * i + 1];
      momenta[link].e[i][i] = I * reals[6 + i];
    }
    padding += fabs(reals[9]);
  }
  expect("the padding of momenta is zero", padding == 0);
  return momenta;
}

static void* local_array(const void* whole, int reals) {
  char* local = scratch(local_volume, reals * real_bytes());
  scatter(local, reals * real_bytes(), whole, reals);
  return local;
}

void* local_links(const Matrix* links) { return local_array(links, link_reals); }
void* local_momenta(const Matrix* momenta) { return local_array(packed(momenta), momentum_reals); }
void* local_vectors(const Vector* vectors) { return local_array(vectors, vector_reals); }

void set_links(void* local, const Matrix* links) {
  scatter(local, link_reals * real_bytes(), (const double*)links, link_reals);
}

Matrix* whole_links(const void* links) {
  return (Matrix*)gather(links, link_reals * real_bytes(), link_reals);
}

Matrix* whole_momenta(const void* momenta) {
  return unpacked(gather(momenta, momentum_reals * real_bytes(), momentum_reals));
}

Vector* whole_vectors(const void* vectors) {
  return (Vector*)gather(vectors, vector_reals * real_bytes(), vector_reals);
}

QudaMILCSiteArg_t local_sites(const Matrix* links, const Matrix* momenta) {
  QudaMILCSiteArg_t sites = {NULL, NULL, 3 * real_bytes(), NULL, 0, 0};
  sites.mom_offset = sites.link_offset + (link_reals + 1) * real_bytes();
  sites.size = sites.mom_offset + (momentum_reals + 5) * real_bytes();
  sites.site = qudaAllocatePinned(local_volume * sites.size);
  memset(sites.site, filler, local_volume * sites.size);
  set_site_links(&sites, links);
  set_site_momenta(&sites, momenta);
  return sites;
}

void release_sites(QudaMILCSiteArg_t* sites) {
  int untouched = 1;
  for (size_t byte = 0; byte < local_volume * sites->size; ++byte) {
    const size_t at = byte % sites->size;
    if (at - sites->link_offset < link_reals * real_bytes()) continue;
    if (at - sites->mom_offset < momentum_reals * real_bytes()) continue;
    untouched = untouched && ((char*)sites->site)[byte] == filler;
  }
  expect("a site's other members are untouched", untouched);
  qudaFreePinned(sites->site);
}

void set_site_links(QudaMILCSiteArg_t* sites, const Matrix* links) {
  scatter((char*)sites->site + sites->link_offset, sites->size, (const double*)links, link_reals);
}

void set_site_momenta(QudaMILCSiteArg_t* sites, const Matrix* momenta) {
  scatter((char*)sites->site + sites->mom_offset, sites->size, packed(momenta), momentum_reals);
}

Matrix* site_links(const QudaMILCSiteArg_t* sites) {
  return (Matrix*)gather((char*)sites->site + sites->link_offset, sites->size, link_reals);
}

Matrix* site_momenta(const QudaMILCSiteArg_t* sites) {
  return unpacked(gather((char*)sites->site + sites->mom_offset, sites->size, momentum_reals));
}

double tolerance(double in_double, double in_single) {
  return precision == 2 ? in_double : in_single;
}

void expect(const char* what, int holds) {
  if (holds) return;
  printf("FAILED on rank %d in precision %d: %s\n", rank, precision, what);
  ++failures;
}

void expect_near(const char* what, double complex value, double complex expected, double allowed) {
  char text[300];
  snprintf(text, sizeof text, "%s is %.15g%+.15gi, not within %g of %.15g%+.15gi", what,
           creal(value), cimag(value), allowed, creal(expected), cimag(expected));
  expect(text, cabs(value - expected) <= allowed);
}

static double worse(double so_far, double complex difference) {
  return isnan(so_far) || cabs(difference) <= so_far ? so_far : cabs(difference);
}

static void expect_small(const char* what, double error, double allowed) {
  char text[300];
  snprintf(text, sizeof text, "%s: an entry is off by %g, more than %g", what, error, allowed);
  expect(text, error <= allowed);
}

void expect_links(const char* what, const Matrix* links, const Matrix* expected, double allowed) {
  double error = 0;
  for (int link = 0; link < 4 * volume(); ++link) {
    const Matrix difference = scaled_sum(links[link], -1, expected[link]);
    for (int i = 0; i < 9; ++i) error = worse(error, difference.e[i / 3][i % 3]);
  }
  expect_small(what, error, allowed);
}

void expect_vectors(const char* what, const Vector* vectors, const Vector* expected, int parity,
                    double allowed) {
  double error = 0;
  for (int site = 0; site < volume(); ++site) {
    if (parity_of(site) != parity) continue;
    for (int c = 0; c < 3; ++c) error = worse(error, vectors[site].e[c] - expected[site].e[c]);
  }
  expect_small(what, error, allowed);
}

double along(const Matrix* direction, const Matrix* force) {
  double sum = 0;
  for (int link = 0; link < 4 * volume(); ++link) {
    sum += creal(trace(product(direction[link], force[link])));
  }
  return sum;
}
