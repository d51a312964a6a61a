#pragma once

#include <cstdint>

#include <quarkos/core/context.hpp>
#include <quarkos/core/kokkos.hpp>

namespace quarkos::detail {

/// GPU threads that run in step, and so the number of sites that a GPU field stores side by side.
inline constexpr int warp_size = 32;

/// The launch bounds that a kernel asks for with a member type `Bounds`.
template <class Kernel>
struct BoundsOf {
  using type = Kokkos::LaunchBounds<128, 1>;
};
template <class Kernel>
requires requires { typename Kernel::Bounds; }
struct BoundsOf<Kernel> {
  using type = typename Kernel::Bounds;
};

/// Launch bounds that leave a thread the registers that it needs in each precision.
template <class Real, int BlocksInDouble, int BlocksInSingle>
using BoundsFor = Kokkos::LaunchBounds<128, sizeof(Real) == 8 ? BlocksInDouble : BlocksInSingle>;

/// The one way into a kernel: runs `kernel(i)` for i < count, or reduces if given a result.
template <class Exec, class Kernel, class... Result>
void launch(const Exec& exec, Context& context, const char* name, const Work& work,
            std::int64_t count, const Kernel& kernel, Result&... result) {
  // The hint passes the functor as a kernel argument. Constant memory would serialise streams.
  using Policy =
      Kokkos::RangePolicy<Exec, Kokkos::IndexType<std::int64_t>, typename BoundsOf<Kernel>::type,
                          Kokkos::Experimental::WorkItemProperty::HintLightWeight_t>;
  context.declare(work);
  if constexpr (sizeof...(Result) == 0) {
    if (count > 0) Kokkos::parallel_for(name, Policy(exec, 0, count), kernel);
  } else {
    Kokkos::parallel_reduce(name, Policy(exec, 0, count), kernel, result...);
  }
}

}  // namespace quarkos::detail
