/* What MILC does around the interface: it lays out this rank's sites, in one precision. */

#ifndef QUARKOS_TEST_CLIENT_H
#define QUARKOS_TEST_CLIENT_H

#include <quda_milc_interface.h>

#include "machine.h"
#include "plain.h"

extern int precision;
extern int failures;

/* Sets the extents, and calls qudaInit. */
void start_library(const int lattice[4], const int grid[4]);

/* Local arrays from whole ones. Null gives an array of NaN, for an output. */
void* local_links(const Matrix* links);
void* local_momenta(const Matrix* momenta);
void* local_vectors(const Vector* vectors);
/* Changes an array in place. */
void set_links(void* local, const Matrix* links);
/* Site structs in pinned memory, with other members around the links and the momenta. */
QudaMILCSiteArg_t local_sites(const Matrix* links, const Matrix* momenta);
/* Checks that those other members are untouched, and frees the structs. */
void release_sites(QudaMILCSiteArg_t* sites);
void set_site_links(QudaMILCSiteArg_t* sites, const Matrix* links);
void set_site_momenta(QudaMILCSiteArg_t* sites, const Matrix* momenta);

/* Whole arrays from the local ones of all ranks. */
Matrix* whole_links(const void* links);
Matrix* whole_momenta(const void* momenta);
Vector* whole_vectors(const void* vectors);
Matrix* site_links(const QudaMILCSiteArg_t* sites);
Matrix* site_momenta(const QudaMILCSiteArg_t* sites);

/* The first number in a run in double, and the second in one in single. */
double tolerance(double in_double, double in_single);

/* These count a failure, also for NaN. Arrays are compared entry by entry. */
void expect(const char* what, int holds);
void expect_near(const char* what, double complex value, double complex expected, double allowed);
void expect_links(const char* what, const Matrix* links, const Matrix* expected, double allowed);
void expect_vectors(const char* what, const Vector* vectors, const Vector* expected, int parity,
                    double allowed);

/* The sum of tr(A P) over all links. */
double along(const Matrix* direction, const Matrix* force);

#endif
