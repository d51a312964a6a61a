#include <quarkos/field/transfer.hpp>

namespace quarkos::detail {
namespace {

struct CopyStrided {
  char* to;
  std::size_t to_stride;
  const char* from;
  std::size_t from_stride;
  std::size_t site_bytes;

  KOKKOS_FUNCTION void operator()(std::int64_t site) const {
    std::memcpy(to + site * to_stride, from + site * from_stride, site_bytes);
  }
};

}  // namespace

// NOLINTNEXTLINE(readability-non-const-parameter): the functor writes through it.
void copy_strided(Context& context, char* to, std::size_t to_stride, const char* from,
                  std::size_t from_stride, std::size_t site_bytes, std::int64_t count) {
  const Kokkos::DefaultHostExecutionSpace host;
  launch(host, context, "quarkos::transfer::stage",
         {0, 2.0 * static_cast<double>(site_bytes * count)}, count,
         CopyStrided{to, to_stride, from, from_stride, site_bytes});
  fence(host, "quarkos::transfer::stage");
}

}  // namespace quarkos::detail
