// Built without optimisation. It instantiates inline functions that the library's kernels call too.

#include <quarkos/quarkos.hpp>

void sum_staples(const quarkos::LinkField<double>& out, const quarkos::LinkField<double>& links) {
  staple_sum(Kokkos::DefaultExecutionSpace(), out, links);
}
