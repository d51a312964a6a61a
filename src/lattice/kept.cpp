#include <quarkos/lattice/detail/kept.hpp>

namespace quarkos::detail {

void* Kept::find(std::type_index type, FunctionRef<bool(void*)> fits) {
  const std::scoped_lock lock(m_mutex);
  for (const auto& [its_type, entry] : m_entries) {
    if (its_type == type && fits(entry.get())) return entry.get();
  }
  return nullptr;
}

void* Kept::add(std::type_index type, std::shared_ptr<void> entry) {
  const std::scoped_lock lock(m_mutex);
  if (m_entries.empty()) {
    Kokkos::push_finalize_hook([weak = weak_from_this()] {
      if (const auto kept = weak.lock()) kept->m_entries.clear();
    });
  }
  return m_entries.emplace_back(type, std::move(entry)).second.get();
}

}  // namespace quarkos::detail
