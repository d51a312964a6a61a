#pragma once

#include <quarkos/kernel/declarations.hpp>
#include <quarkos/kernel/detail/engine.hpp>

namespace quarkos {

/// Queues a kernel for each site of `where`, which is a Lattice or a Domain. The other arguments
/// are declarations, such as `read(u, reach(1)), write(out)`, and last the kernel. It is called as
///
///     kernel(x, accessors...)   or, on an indexed domain,   kernel(x, index, accessors...)
///
/// with a Site, and must be a template over that and the accessors. The loop computes in the widest
/// precision of its fields. Results have the same bits on any rank grid and number of threads.
///
/// The loop is collective if a field is read with a reach, and then all ranks must declare alike.
template <class Exec, class Where, class... Arguments>
inline void for_each_site(const Exec& exec, const Loop& loop, const Where& where,
                          const Arguments&... arguments) {
  const auto& domain = detail::domain_of(where);
  detail::engine_for(exec, loop, domain, arguments...).run();
}

}  // namespace quarkos
