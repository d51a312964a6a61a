/* MILC includes a header of this name when its solvers are offloaded, and uses nothing from it. */

#ifndef QUARKOS_QUDA_H
#define QUARKOS_QUDA_H
#endif
