#include <quarkos/runtime/detail/scratch.hpp>

#include <algorithm>
#include <utility>

#include <quarkos/base/detail/divisor.hpp>

namespace quarkos::detail {

void Arena::grow(const Instance& instance) {
  if (m_size >= m_wanted) return;
  if (m_block) instance.fence();
  m_block.reset();  // first, so that the two never exist together
  m_size = 0;
  const std::size_t wanted = std::exchange(m_wanted, 0);  // a failure is forgotten
  m_block = instance.allocate(m_label, wanted);
  m_size = m_wanted = wanted;
}

Arena::Loan::Loan(Arena& arena, const Instance& instance, std::size_t bytes, std::size_t nested)
    : m_arena(arena), m_instance(instance) {
  if (bytes == 0) return;
  const std::scoped_lock lock(arena.m_mutex);
  const bool is_free = arena.m_ends.empty();
  const bool is_ours = is_free || arena.m_borrower == std::this_thread::get_id();
  const std::size_t start = is_free ? 0 : *arena.m_ends.rbegin();
  const std::size_t end = start + divide_up(bytes, alignment) * alignment;
  if (is_free) {
    arena.m_wanted = std::max(arena.m_wanted, end + nested);
    arena.grow(instance);
  }
  if (!is_ours || end > arena.m_size) m_own = instance.allocate(arena.m_label, bytes);
  m_data = static_cast<std::byte*>(m_own ? m_own.get() : arena.m_block.get()) + (m_own ? 0 : start);
  if (!is_ours) return;
  arena.m_borrower = std::this_thread::get_id();
  arena.m_wanted = std::max(arena.m_wanted, end);
  arena.m_ends.insert(m_end = end);
}

Arena::Loan::~Loan() {
  if (m_own) m_instance.fence();
  m_own.reset();
  if (m_end == 0) return;
  const std::scoped_lock lock(m_arena.m_mutex);
  m_arena.m_ends.erase(m_arena.m_ends.find(m_end));
}

}  // namespace quarkos::detail
