/* The ranks that a test runs on. machine.c is built twice: with MPI, and with no trace of it. */

#ifndef QUARKOS_TEST_MACHINE_H
#define QUARKOS_TEST_MACHINE_H

#include <stddef.h>

extern int rank;
extern int ranks;

/* Returns what qudaSetMPICommHandle takes. */
void* start_machine(void);
void end_machine(void);
void sum_over_ranks(double* values, size_t count);

#endif
