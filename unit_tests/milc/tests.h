/* Each test runs in the present `precision`. */

#ifndef QUARKOS_TEST_TESTS_H
#define QUARKOS_TEST_TESTS_H

#include "client.h"

void test_hisq(void);
void test_solvers(void);
void test_operator(void); /* a part of that, short enough for many ranks on few cores */
void test_gauge(void);
void test_sources(void);

/* On the 4 x 4 x 4 x 8 sample configuration. */
void test_against_reference(const char* data_dir);

/* Misuses the interface in the way that `name` says, which must end the job. */
void misuse(const char* name);

#endif
