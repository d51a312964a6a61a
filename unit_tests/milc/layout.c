#include "layout.h"

#include <stddef.h>
#include <string.h>

#include "machine.h"
#include "plain.h"

int sites_are_transposed = 0;
int boxes_are_interleaved = 0;
int action_has_chairs = 0;

static int boxes[4];

void set_up_layout(const int grid[4]) { memcpy(boxes, grid, sizeof boxes); }

static int box_along(int site, int axis) {
  const int at = coordinate(site, axis);
  return boxes_are_interleaved ? (at + 1) / (extents[axis] / boxes[axis]) % boxes[axis]
                               : at / (extents[axis] / boxes[axis]);
}

int owner_of(int site) {
  int owner = 0;
#ifdef LIKE_MILC
  /* With t fastest, as under -qmp-logic-map 3 2 1 0, and from another first rank. */
  for (int axis = 0; axis < 4; ++axis) owner = owner * boxes[axis] + box_along(site, axis);
  return (owner + 1) % ranks;
#else
  for (int axis = 3; axis >= 0; --axis) owner = owner * boxes[axis] + box_along(site, axis);
  return owner;
#endif
}

int index_of(int site) {
  int index = 0;
  for (int i = 3; i >= 0; --i) {
    const int axis = sites_are_transposed ? 3 - i : i;
    const int extent = extents[axis] / boxes[axis];
    index = index * extent + coordinate(site, axis) % extent;
  }
  return (index + parity_of(site) * volume() / ranks) / 2;
}

#ifdef LIKE_MILC

static int site_of(int x, int y, int z, int t) {
  return x + extents[0] * (y + extents[1] * (z + extents[2] * t));
}

int mynode(void) { return rank; }
int node_number(int x, int y, int z, int t) { return owner_of(site_of(x, y, z, t)); }
size_t node_index(int x, int y, int z, int t) { return index_of(site_of(x, y, z, t)); }

static int loop_lengths[3] = {4, 6, 6};
static int loop_counts[2][3] = {{6, 12, 16}, {6, 12, 48}};

int get_nreps(void) { return 1; }
int* get_loop_length(void) { return loop_lengths; }
int* get_loop_num(void) { return loop_counts[action_has_chairs]; }

#endif
