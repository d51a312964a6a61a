#pragma once

#include <span>

#include <quarkos/md/scheme.hpp>

namespace quarkos::detail {

/// One entry of a scheme. Sizes are in units of the step h.
struct Move {
  enum Kind { drift, kick, inner_kick } kind;
  double size;
  /// A kick takes its force at exp(displacement × h² P) U.
  double displacement = 0;
};

struct SchemeTable {
  const char* name;
  /// The power of h in ΔH.
  int order;
  /// The steps that `moves` span.
  int period;
  /// The time scales that it kicks.
  int scales;
  std::span<const Move> moves;
};

const SchemeTable& table_of(Scheme scheme);

}  // namespace quarkos::detail
