/* usage: test_milc plain | operator | reference | MISUSE */

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "layout.h"
#include "tests.h"

enum { skipped = 77 };

static void test_pinned_memory(void) {
  char* first = qudaAllocatePinned(1000);
  char* second = qudaAllocatePinned(1000);
  memset(first, 1, 1000);
  memset(second, 2, 1000);
  expect("pinned blocks do not overlap", first[0] == 1 && first[999] == 1);
  qudaFreePinned(first);
  char* third = qudaAllocatePinned(1000);
  expect("a freed block is used again", third == first);
  qudaFreePinned(third);
  qudaFreePinned(second);
  qudaFreePinned(qudaAllocatePinned(0));
  qudaFreePinned(NULL);
}

/* Two and four ranks get odd local extents, and sixteen an odd local volume. */
static void start_on_plain_lattice(void) {
  if (ranks == 16) {
    start_library((int[]){6, 2, 2, 2}, (int[]){2, 2, 2, 2});
  } else {
    start_library((int[]){6, 4, 2, 8}, (int[]){ranks == 4 ? 2 : ranks, 1, ranks == 4 ? 2 : 1, 1});
  }
}

int main(int argc, char** argv) {
  const char* test = argc > 1 ? argv[1] : "plain";
  const char* data_dir = getenv("QUARKOS_DATA_DIR");
  if (strcmp(test, "reference") == 0 && (data_dir == NULL || *data_dir == '\0')) {
    puts("SKIPPED: set QUARKOS_DATA_DIR to compare with MILC's reference arrays");
    return skipped;
  }

  qudaSetMPICommHandle(start_machine());
  if (strcmp(test, "reference") == 0) {
    start_library((int[]){4, 4, 4, 8}, (int[]){1, 1, 1, ranks});
    for (precision = 2; precision > 0; --precision) test_against_reference(data_dir);
  } else if (strcmp(test, "plain") == 0) {
    start_on_plain_lattice();
    test_pinned_memory();
    for (precision = 2; precision > 0; --precision) {
      test_hisq();
      test_solvers();
      test_gauge();
      test_sources();
    }
  } else if (strcmp(test, "operator") == 0) {
    start_on_plain_lattice();
    test_operator();
  } else if (strcmp(test, "grid") == 0) {
    const int grid[4] = {1, 1, 1, 4};
    memcpy(extents, (int[]){4, 4, 4, 4}, sizeof extents);
    set_up_layout(grid);
    qudaInit((QudaInitArgs_t){QUDA_SILENT, {extents, grid, 0}});
  } else {
    sites_are_transposed = strcmp(test, "site_order") == 0;
    boxes_are_interleaved = strcmp(test, "no_boxes") == 0;
    action_has_chairs = strcmp(test, "chairs") == 0;
    start_on_plain_lattice();
    misuse(test);
    expect("the job has ended", 0);
  }
  qudaFinalize();
  end_machine();
  return failures == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
