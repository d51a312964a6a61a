#pragma once

/// \file
/// Memory that plans need only during a call. They share it, as their calls never overlap.

#include <cstddef>
#include <memory>
#include <mutex>
#include <set>
#include <thread>

#include <quarkos/runtime/context.hpp>
#include <quarkos/runtime/detail/instance.hpp>

namespace quarkos::detail {

/// One block for one instance, as large as the most that was ever lent at once. Work on an instance
/// runs in order, so memory can be lent again while kernels that use it are still queued.
class Arena {
 public:
  static constexpr std::size_t alignment = 256;

  explicit Arena(const char* label = "quarkos::scratch") : m_label(label) {}

  class Loan {
   public:
    /// The block grows only while nothing is lent, so the first loan makes room for `nested` ones.
    Loan(Arena& arena, const Instance& instance, std::size_t bytes, std::size_t nested = 0);
    Loan(const Loan&) = delete;
    Loan& operator=(const Loan&) = delete;
    ~Loan();

    std::byte* data() const { return m_data; }

   private:
    Arena& m_arena;
    const Instance& m_instance;
    std::byte* m_data = nullptr;
    std::size_t m_end = 0;        // within the block, or 0 if another thread has that
    std::shared_ptr<void> m_own;  // where the block had no room
  };

  std::size_t size() const { return m_size; }

 private:
  void grow(const Instance& instance);

  const char* m_label;
  std::mutex m_mutex;
  std::shared_ptr<void> m_block;
  std::size_t m_size = 0;
  std::size_t m_wanted = 0;
  std::multiset<std::size_t> m_ends;  // of the loans
  std::thread::id m_borrower;
};

}  // namespace quarkos::detail
