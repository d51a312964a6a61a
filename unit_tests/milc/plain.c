#include "plain.h"

#include <stdint.h>
#include <stdlib.h>

int extents[4];

int volume(void) { return extents[0] * extents[1] * extents[2] * extents[3]; }

static int stride(int axis) {
  int sites = 1;
  for (int below = 0; below < axis; ++below) sites *= extents[below];
  return sites;
}

int coordinate(int site, int axis) { return site / stride(axis) % extents[axis]; }

int parity_of(int site) {
  return (coordinate(site, 0) + coordinate(site, 1) + coordinate(site, 2) + coordinate(site, 3)) %
         2;
}

static int shifted(int site, int axis, int steps) {
  const int from = coordinate(site, axis);
  const int to = (from + 4 * extents[axis] + steps) % extents[axis];
  return site + (to - from) * stride(axis);
}

void* scratch(size_t count, size_t size) {
  /* Each block points to the one before, so that a leak checker sees that all are in use. */
  static void** last = NULL;
  void** block = calloc(2 * sizeof(void*) + count * size, 1);
  if (block == NULL) abort();
  *block = last;
  last = block;
  return block + 2;
}

static Matrix* new_links(void) { return scratch(4 * (size_t)volume(), sizeof(Matrix)); }

static const Matrix zero = {{{0}}};
static const Matrix unit = {{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};

Matrix product(Matrix a, Matrix b) {
  Matrix c = zero;
  for (int i = 0; i < 3; ++i) {
    for (int j = 0; j < 3; ++j) {
      for (int k = 0; k < 3; ++k) c.e[i][j] += a.e[i][k] * b.e[k][j];
    }
  }
  return c;
}

Matrix scaled_sum(Matrix a, double complex factor, Matrix b) {
  for (int i = 0; i < 9; ++i) a.e[i / 3][i % 3] += factor * b.e[i / 3][i % 3];
  return a;
}

double complex trace(Matrix a) { return a.e[0][0] + a.e[1][1] + a.e[2][2]; }

static Matrix dagger(Matrix a) {
  Matrix b;
  for (int i = 0; i < 9; ++i) b.e[i / 3][i % 3] = conj(a.e[i % 3][i / 3]);
  return b;
}

/* The same sequence on every rank, uniform in (-1/2, 1/2). */
static double random_real(void) {
  static uint64_t state = 1;
  state = state * 6364136223846793005U + 1442695040888963407U;
  return (double)(state >> 11) / 9007199254740992.0 - 0.5;
}

static double complex random_number(void) {
  const double re = random_real();
  return re + I * random_real();
}

Vector* random_vectors(void) {
  Vector* vectors = scratch(volume(), sizeof(Vector));
  for (int i = 0; i < 3 * volume(); ++i) vectors[i / 3].e[i % 3] = random_number();
  return vectors;
}

Matrix* random_momenta(void) {
  Matrix* momenta = new_links();
  for (int link = 0; link < 4 * volume(); ++link) {
    Matrix a;
    for (int i = 0; i < 9; ++i) a.e[i / 3][i % 3] = random_number();
    a = scaled_sum(a, -1, dagger(a));
    momenta[link] = scaled_sum(a, -trace(a) / 3, unit);
  }
  return momenta;
}

Matrix* unit_links(void) {
  Matrix* links = new_links();
  for (int link = 0; link < 4 * volume(); ++link) links[link] = unit;
  return links;
}

Matrix* moved_links(const Matrix* links, const Matrix* momenta, double step) {
  Matrix* moved = new_links();
  for (int link = 0; link < 4 * volume(); ++link) {
    moved[link] = links[link];
    for (int order = 24; order > 0; --order) {
      moved[link] = scaled_sum(links[link], step / order, product(momenta[link], moved[link]));
    }
  }
  return moved;
}

Matrix* links_plus(const Matrix* a, double factor, const Matrix* b) {
  Matrix* sum = new_links();
  for (int link = 0; link < 4 * volume(); ++link) sum[link] = scaled_sum(a[link], factor, b[link]);
  return sum;
}

Matrix* rephased(const Matrix* links) {
  Matrix* result = new_links();
  for (int site = 0; site < volume(); ++site) {
    const int x = coordinate(site, 0);
    const int y = coordinate(site, 1);
    const int t = coordinate(site, 3);
    const int flips[4] = {t, t + x, t + x + y, t == extents[3] - 1};
    for (int mu = 0; mu < 4; ++mu) {
      result[4 * site + mu] = scaled_sum(zero, flips[mu] % 2 ? -1 : 1, links[4 * site + mu]);
    }
  }
  return result;
}

static Matrix path(const Matrix* links, int site, const int* steps, int length) {
  Matrix result = unit;
  for (int i = 0; i < length; ++i) {
    if (steps[i] < 4) {
      result = product(result, links[4 * site + steps[i]]);
      site = shifted(site, steps[i], 1);
    } else {
      site = shifted(site, 7 - steps[i], -1);
      result = product(result, dagger(links[4 * site + 7 - steps[i]]));
    }
  }
  return result;
}

double complex path_trace(const Matrix* links, const int* steps, int length) {
  double complex sum = 0;
  for (int site = 0; site < volume(); ++site) sum += trace(path(links, site, steps, length));
  return sum;
}

static int same_axis(int a, int b) { return a == b || a == 7 - b; }

static Matrix fat_link(const Matrix* links, int site, int mu, const double c[6]) {
  Matrix sum = scaled_sum(zero, c[0], links[4 * site + mu]);
  for (int nu = 0; nu < 8; ++nu) {
    if (same_axis(nu, mu)) continue;
    sum = scaled_sum(sum, c[2], path(links, site, (int[]){nu, mu, 7 - nu}, 3));
    sum = scaled_sum(sum, c[5], path(links, site, (int[]){nu, nu, mu, 7 - nu, 7 - nu}, 5));
    for (int rho = 0; rho < 8; ++rho) {
      if (same_axis(rho, mu) || same_axis(rho, nu)) continue;
      sum = scaled_sum(sum, c[3], path(links, site, (int[]){nu, rho, mu, 7 - rho, 7 - nu}, 5));
      for (int tau = 0; tau < 8; ++tau) {
        if (same_axis(tau, mu) || same_axis(tau, nu) || same_axis(tau, rho)) continue;
        const int steps[7] = {nu, rho, tau, mu, 7 - tau, 7 - rho, 7 - nu};
        sum = scaled_sum(sum, c[4], path(links, site, steps, 7));
      }
    }
  }
  return sum;
}

Matrix* fat_links(const Matrix* links, const double weights[6]) {
  Matrix* fat = new_links();
  for (int link = 0; link < 4 * volume(); ++link) {
    fat[link] = fat_link(links, link / 4, link % 4, weights);
  }
  return fat;
}

Matrix* long_links(const Matrix* links, double weight) {
  Matrix* lng = new_links();
  for (int link = 0; link < 4 * volume(); ++link) {
    const int mu = link % 4;
    lng[link] = scaled_sum(zero, weight, path(links, link / 4, (int[]){mu, mu, mu}, 3));
  }
  return lng;
}

Matrix* projected(const Matrix* links) {
  Matrix* result = new_links();
  for (int link = 0; link < 4 * volume(); ++link) {
    /* The Newton-Schulz iteration takes singular values between 0 and sqrt(3) to 1. */
    Matrix w = scaled_sum(zero, 0.5, links[link]);
    for (int i = 0; i < 30; ++i) {
      w = scaled_sum(scaled_sum(w, 0.5, w), -0.5, product(w, product(dagger(w), w)));
    }
    result[link] = w;
  }
  return result;
}

static void add_hops(Vector* out, const Matrix* links, int hops, const Vector* in) {
  for (int link = 0; link < 4 * volume(); ++link) {
    const int here = link / 4;
    const int there = shifted(here, link % 4, hops);
    for (int a = 0; a < 3; ++a) {
      for (int b = 0; b < 3; ++b) {
        out[here].e[a] += links[link].e[a][b] * in[there].e[b];
        out[there].e[b] -= conj(links[link].e[a][b]) * in[here].e[a];
      }
    }
  }
}

Vector* dslash(const Matrix* fat, const Matrix* lng, const Vector* in) {
  Vector* out = scratch(volume(), sizeof(Vector));
  add_hops(out, fat, 1, in);
  add_hops(out, lng, 3, in);
  return out;
}

double derivative(double (*f)(double), double step) {
  return (8 * (f(step) - f(-step)) - (f(2 * step) - f(-2 * step))) / (12 * step);
}
