#include "scaling.hpp"

#include <mpi.h>

#include <cfloat>
#include <cstdint>

namespace quarkos::cli {

/// One component's numbers, which lie in a run in each block.
struct Component {
  double* first;
  std::int64_t run;
  std::int64_t stride;
  std::int64_t size;

  Component(const Numbers& numbers, int component)
      : first(numbers.data() + component * numbers.stride(2)),
        run(numbers.extent_int(3)),
        stride(run * numbers.extent_int(2)),
        size(run * numbers.extent_int(0) * numbers.extent_int(1)) {}

  KOKKOS_FUNCTION double& operator[](std::int64_t i) const {
    return first[i / run * stride + i % run];
  }
};

struct FindLargest {
  Component numbers;

  KOKKOS_FUNCTION void operator()(std::int64_t i, double& largest) const {
    const double size = std::fabs(numbers[i]);
    largest = std::fmax(largest, size <= DBL_MAX ? size : HUGE_VAL);
  }
};

struct Scale {
  Component numbers;
  int exponent;

  KOKKOS_FUNCTION void operator()(std::int64_t i) const {
    numbers[i] = std::ldexp(numbers[i], exponent);
  }
};

namespace {

auto all_of(const Exec& exec, const Component& component) {
  return Kokkos::RangePolicy<Exec, Kokkos::IndexType<std::int64_t>>(exec, 0, component.size);
}

}  // namespace

double scaled_back(double number, int exponent, const std::string& name) {
  if (!std::isfinite(number)) {
    throw Error(name + " overflows in this precision; check the sizes of the parameters");
  }
  const double result = std::ldexp(number, exponent);
  if (number == 0 || std::isnormal(result)) return result;
  const long decades = std::lround(std::log10(std::fabs(number)) + exponent * std::log10(2.0));
  throw Error(name + " is about 1e" + std::to_string(decades) + ", which " +
              (decades > 0 ? "overflows in double precision; scale the input down"
                           : "underflows in double precision; scale the input up"));
}

Numbers of_parity(const Numbers& numbers, Parity parity) {
  const int half = parity == Parity::even ? 0 : 1;
  return Numbers(numbers.data() + half * numbers.size() / 2, 1, numbers.extent(1),
                 numbers.extent(2), numbers.extent(3));
}

Numbers as_one_component(const Numbers& numbers) {
  return Numbers(numbers.data(), numbers.extent(0), numbers.extent(1), 1,
                 numbers.extent(2) * numbers.extent(3));
}

std::vector<double> largest_numbers(const Exec& exec, const Numbers& numbers) {
  const int components = numbers.extent_int(2);
  std::vector<double> largest(components);
  for (int c = 0; c < components; ++c) {
    const Component component(numbers, c);
    Kokkos::parallel_reduce("quarkos::cli::find_largest", all_of(exec, component),
                            FindLargest{component}, Kokkos::Max<double>(largest[c]));
  }
  exec.fence();
  MPI_Allreduce(MPI_IN_PLACE, largest.data(), components, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
  return largest;
}

void scale(const Exec& exec, const Numbers& numbers, const std::vector<int>& exponents) {
  for (int c = 0; c < numbers.extent_int(2); ++c) {
    const Component component(numbers, c);
    Kokkos::parallel_for("quarkos::cli::scale", all_of(exec, component),
                         Scale{component, exponents.at(c)});
  }
}

std::vector<int> normalize(const Exec& exec, const Numbers& numbers) {
  std::vector<int> exponents;
  std::vector<int> inverses;
  for (const double largest : largest_numbers(exec, numbers)) {
    inverses.push_back(-exponents.emplace_back(exponent_of(largest)));
  }
  scale(exec, numbers, inverses);
  return exponents;
}

void scale_back(const Exec& exec, const Numbers& numbers, const std::vector<int>& exponents,
                const std::string& name) {
  const std::vector<double> largest = largest_numbers(exec, numbers);
  for (std::size_t c = 0; c < largest.size(); ++c) scaled_back(largest[c], exponents.at(c), name);
  scale(exec, numbers, exponents);
}

}  // namespace quarkos::cli
