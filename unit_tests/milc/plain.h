/* Whole-lattice arrays and formulas in C99's complex numbers, which share no code with the library.
 * Sites are numbered with x fastest. Arrays come from scratch(), and last as long as the program.
 */

#ifndef QUARKOS_TEST_PLAIN_H
#define QUARKOS_TEST_PLAIN_H

#include <complex.h>
#include <stddef.h>

typedef struct {
  double complex e[3][3];
} Matrix;

typedef struct {
  double complex e[3];
} Vector;

extern int extents[4];
int volume(void);
int coordinate(int site, int axis);
int parity_of(int site);

/* Zeroed memory. */
void* scratch(size_t count, size_t size);

Matrix product(Matrix a, Matrix b);
Matrix scaled_sum(Matrix a, double complex factor, Matrix b); /* a + factor b */
double complex trace(Matrix a);

Vector* random_vectors(void);
Matrix* random_momenta(void);
Matrix* unit_links(void);
/* exp(step H) U */
Matrix* moved_links(const Matrix* links, const Matrix* momenta, double step);
Matrix* links_plus(const Matrix* a, double factor, const Matrix* b);
/* Puts the staggered phases and the antiperiodic sign on, or takes them off. */
Matrix* rephased(const Matrix* links);

/* The sum of a path's trace over all starting sites. Step 7 - m goes backwards along axis m. */
double complex path_trace(const Matrix* links, const int* steps, int length);

Matrix* fat_links(const Matrix* links, const double weights[6]);
Matrix* long_links(const Matrix* links, double weight);
Matrix* projected(const Matrix* links);

/* On all sites. */
Vector* dslash(const Matrix* fat, const Matrix* lng, const Vector* in);

/* f'(0), from values at one and two steps to each side. */
double derivative(double (*f)(double), double step);

#endif
