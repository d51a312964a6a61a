#include <quarkos/kernel/detail/totals.hpp>

#include <exception>

namespace quarkos::detail {

/// Adds to each of the first `kept` rows those a multiple of `kept` after it.
struct FoldRows {
  BinnedSum* rows;
  std::int64_t kept_size;
  std::int64_t whole_size;

  KOKKOS_FUNCTION void operator()(std::int64_t i) const {
    BinnedSum sum = rows[i];
    for (std::int64_t at = i + kept_size; at < whole_size; at += kept_size) sum += rows[at];
    rows[i] = sum;
  }
};

template <class Exec>
void merge_rows(const Exec& exec, Context& context, BinnedSum* rows, int workers, int row_size,
                BinnedSum* totals) {
  constexpr int rows_at_once = 16;
  for (std::int64_t left = workers; left > 1;) {
    const auto kept = divide_up<std::int64_t>(left, rows_at_once);
    launch(exec, context, "quarkos::merge_sums", {}, kept * row_size,
           FoldRows{rows, kept * row_size, left * row_size});
    left = kept;
  }
  copy_bytes<Kokkos::HostSpace, typename Exec::memory_space>(exec, totals, rows,
                                                             row_size * sizeof(BinnedSum));
  fence(exec, "quarkos::merge_sums");
}

template void merge_rows(const Kokkos::DefaultExecutionSpace&, Context&, BinnedSum*, int, int,
                         BinnedSum*);
#ifdef KOKKOS_ENABLE_CUDA
template void merge_rows(const Kokkos::DefaultHostExecutionSpace&, Context&, BinnedSum*, int, int,
                         BinnedSum*);
#endif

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
