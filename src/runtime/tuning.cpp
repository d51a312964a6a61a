#include <quarkos/runtime/detail/tuning.hpp>

#include "runtime/tuner.hpp"

namespace quarkos::detail {

Tuning& Tuning::with(const char* label, int value) {
  require(m_key_size < max_key_size, "Tuning::with: a key holds at most ", max_key_size,
          " numbers; merge some");
  m_labels[m_key_size] = label;
  m_key[m_key_size++] = value;
  return *this;
}

Tuning& Tuning::with(const char* label, const int (&values)[4]) {
  for (int i = 0; i < 4; ++i) with(i == 0 ? label : nullptr, values[i]);
  return *this;
}

Tuning& Tuning::restoring(void* memory, std::size_t bytes) {
  require(m_restored_size < m_restored.size(), "Tuning::restoring: a kernel may have at most ",
          m_restored.size(), " outputs to restore");
  m_restored[m_restored_size++] = {static_cast<std::byte*>(memory), bytes};
  return *this;
}

std::string Tuning::key_text() const {
  std::string text;
  for (std::size_t i = 0; i < m_key_size; ++i) {
    text += m_labels[i] == nullptr ? concatenate(',', m_key[i])
                                   : concatenate(' ', m_labels[i], '=', m_key[i]);
  }
  return text;
}

void run_tuned(const Instance& instance, Context& context, const char* name, const Tuning& tuning,
               FunctionRef<Parameters()> parameters, FunctionRef<void(const Choice&)> run,
               const Communicator* ranks) {
  run(tuner_of(context).choose({instance, name, tuning, parameters, run, ranks}));
}

}  // namespace quarkos::detail
