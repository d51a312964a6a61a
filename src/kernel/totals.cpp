#include <quarkos/kernel/detail/totals.hpp>

#include <exception>

namespace quarkos::detail {

std::vector<BinnedSum> sums_over_ranks(const Lattice& lattice, int count,
                                       FunctionRef<void(BinnedSum*)> fill) {
  std::vector<BinnedSum> sums(count + 1);  // the last counts the ranks that failed
  std::exception_ptr failure;
  try {
    fill(sums.data());
  } catch (const Error&) {
    failure = std::current_exception();
    sums.back() += 1;
  }
  communicator_of(lattice).add_up(sums);
  if (sums.back().value() > 0) {
    collectively(lattice, [&] {
      if (failure) std::rethrow_exception(failure);
    });
  }
  sums.pop_back();
  return sums;
}

double largest_on_any_rank(const Lattice& lattice, double value) {
  // MPI does not say what its maximum makes of NaN.
  std::array found{std::isnan(value) ? -HUGE_VAL : value, std::isnan(value) ? 1.0 : 0.0};
  MPI_Allreduce(MPI_IN_PLACE, found.data(), 2, MPI_DOUBLE, MPI_MAX,
                communicator_of(lattice).handle());
  return found[1] > 0 ? NAN : found[0];
}

}  // namespace quarkos::detail
