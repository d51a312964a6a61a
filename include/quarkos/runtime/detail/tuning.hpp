#pragma once

/// \file
/// Chooses by trial among ways to do one piece of work that all give the same bits.

#include <array>
#include <cstddef>
#include <span>
#include <vector>

#include <quarkos/base/detail/function_ref.hpp>
#include <quarkos/runtime/context.hpp>
#include <quarkos/runtime/detail/instance.hpp>

namespace quarkos::detail {

class Communicator;

/// What a call site tells the tuner: the numbers that its speed depends on, which are its key, and
/// the memory that a second run would leave with other values.
class Tuning {
 public:
  /// `label` is a literal.
  Tuning& with(const char* label, int value);
  Tuning& with(const char* label, const int (&values)[4]);

  /// For memory of the instance's space that the work adds to, or reads and then overwrites.
  Tuning& restoring(void* memory, std::size_t bytes);

  std::span<const int> key() const { return {m_key.data(), m_key_size}; }
  std::string key_text() const;
  std::span<const std::span<std::byte>> restored() const {
    return {m_restored.data(), m_restored_size};
  }

 private:
  static constexpr std::size_t max_key_size = 64;

  std::array<int, max_key_size> m_key{};
  std::array<const char*, max_key_size> m_labels{};  // null where a list goes on
  std::size_t m_key_size = 0;
  std::array<std::span<std::byte>, 16> m_restored{};
  std::size_t m_restored_size = 0;
};

struct Parameter {
  const char* name;
  std::vector<int> candidates;  ///< the default first, and then the likeliest
};
using Parameters = std::vector<Parameter>;

/// A value for each parameter, in their order.
using Choice = std::array<int, 8>;

/// Calls `run` with the best choice for this name, key and device. The first call takes it from the
/// cache or finds it by trials, and only that call allocates or asks for the `parameters`, which
/// must follow from the key.
///
/// Work that communicates passes its lattice's communicator, and a key that is the same on all
/// ranks. The first call is then collective, and all ranks get one choice.
void run_tuned(const Instance& instance, Context& context, const char* name, const Tuning& tuning,
               FunctionRef<Parameters()> parameters, FunctionRef<void(const Choice&)> run,
               const Communicator* ranks = nullptr);

}  // namespace quarkos::detail
