/* Where the sites are. layout.c is built twice: as MILC's is, with functions that tell of it, and
 * as that of a program which follows the library's header and tells nothing. */

#ifndef QUARKOS_TEST_LAYOUT_H
#define QUARKOS_TEST_LAYOUT_H

/* Ways to differ from MILC's defaults, to be set before the library starts. */
extern int sites_are_transposed;
extern int boxes_are_interleaved;
extern int action_has_chairs;

void set_up_layout(const int grid[4]);
int owner_of(int site);
int index_of(int site);

#endif
