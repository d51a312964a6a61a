#pragma once

/// \file
/// Whether a kernel can change nothing but its declared fields, so that the tuner may repeat it.

#include <type_traits>

namespace quarkos::detail {

struct AnyMember {
  template <class T>
  operator T() const;
};

struct NumberMember {
  template <class T>
  requires(std::is_arithmetic_v<T> || std::is_enum_v<T>) operator T() const;
};

template <class Kernel, class... Members>
concept MadeOf = requires(Members... members) {
  Kernel{members...};
};

/// Initialises one more number at a time, and at the end sees whether any other member is left.
template <class Kernel, class... Numbers>
constexpr bool holds_only_numbers() {
  if constexpr (sizeof...(Numbers) < 64 && MadeOf<Kernel, Numbers..., NumberMember>) {
    return holds_only_numbers<Kernel, Numbers..., NumberMember>();
  } else {
    return MadeOf<Kernel, Numbers...> && !MadeOf<Kernel, Numbers..., AnyMember>;
  }
}

/// A View, a pointer or a lambda's capture may lead to anything.
template <class Kernel>
concept Repeatable = std::is_empty_v<Kernel> ||
    (std::is_aggregate_v<Kernel>&& std::is_trivially_copyable_v<Kernel>&&
         holds_only_numbers<Kernel>());

}  // namespace quarkos::detail
