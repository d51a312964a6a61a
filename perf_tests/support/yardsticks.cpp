// What the hardware can do, measured in every program so that its kernels have bounds to meet.

#include <quarkos/algebra/detail/pack.hpp>
#include <quarkos/runtime/detail/launch.hpp>
#include <quarkos/runtime/detail/memory.hpp>

#include "support/harness.hpp"

namespace quarkos::perf {

struct CopyWords {
  struct alignas(16) Word {
    double halves[2];
  };
  Word* to;
  const Word* from;

  KOKKOS_FUNCTION void operator()(std::int64_t i) const { to[i] = from[i]; }
};

/// Enough independent chains of multiply-adds to fill the pipelines from registers alone.
template <class Value>
struct MultiplyAdds {
  static constexpr int chains = 12;
  static constexpr int length = 1024;
  Value* values;
  float factor;

  KOKKOS_FUNCTION void operator()(std::int64_t i) const {
    const auto weight = detail::broadcast<Value>(factor);
    Value sums[chains];
    for (int k = 0; k < chains; ++k) sums[k] = values[i] + detail::broadcast<Value>(k);
    for (int step = 0; step < length; ++step) {
      QUARKOS_UNROLL
      for (Value& sum : sums) sum = detail::fused(sum, weight, weight);
    }
    for (const Value& sum : sums) values[i] = values[i] + sum;
  }
};

namespace {

/// Copies as many bytes as two link fields hold.
void plain_copy(benchmark::State& state) {
  using Word = CopyWords::Word;
  const DefaultSpace exec;
  const std::int64_t words = plain_lattice().local_volume() * 2 * 4 * 9;
  const auto memory = detail::allocate_zeroed<double>(exec, "quarkos::plain_copy", 4 * words);
  auto* from = reinterpret_cast<Word*>(memory.data());
  measure(state, [&] {
    detail::launch(exec, *shared_context(), "quarkos::plain_copy",
                   {0, 2.0 * static_cast<double>(words * sizeof(Word))}, words,
                   CopyWords{from + words, from});
  });
}

template <class Real>
void plain_arithmetic(benchmark::State& state) {
  using Value = std::conditional_t<detail::is_host<DefaultSpace>, detail::Pack<Real>, Real>;
  using Kernel = MultiplyAdds<Value>;
  const DefaultSpace exec;
  // NOLINTNEXTLINE(readability-static-accessed-through-instance): static only before Kokkos 4.
  const std::int64_t count = exec.concurrency() * (detail::is_host<DefaultSpace> ? 512 : 8);
  const std::size_t reals = count * sizeof(Value) / sizeof(Real);
  const auto memory = detail::allocate_zeroed<Real>(exec, "quarkos::plain_arithmetic", reals);
  measure(state, [&] {
    detail::launch(exec, *shared_context(), "quarkos::plain_arithmetic",
                   {2.0 * Kernel::chains * Kernel::length * static_cast<double>(reals), 0}, count,
                   Kernel{reinterpret_cast<Value*>(memory.data()), 0.5F});
  });
}

QUARKOS_BENCHMARK(plain_copy);
QUARKOS_BENCHMARK(plain_arithmetic<double>);
QUARKOS_BENCHMARK(plain_arithmetic<float>);

}  // namespace
}  // namespace quarkos::perf
