#include "interruption.hpp"

#include <unistd.h>

#include <array>
#include <atomic>
#include <csignal>

namespace quarkos::cli {
namespace {

constexpr std::array ending_signals{SIGHUP, SIGINT, SIGTERM, SIGXCPU, SIGXFSZ};

std::array<struct sigaction, ending_signals.size()> former_actions;
/// Whoever takes the group out, a handler on any thread or the guard, has it alone.
std::atomic<const OutputGroup*> guarded_group = nullptr;
std::atomic<int> waiting_signal = 0;

void clean_up_and_end(int signal) {
  const OutputGroup* group = guarded_group.exchange(nullptr);
  if (group == nullptr) {
    waiting_signal = signal;
    return;
  }
  group->remove_temporary_files();
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

void hold_signals() {
  if (guarded_group.exchange(nullptr) != nullptr) return;
  for (;;) pause();  // a handler on another thread is about to end the process
}

}  // namespace

InterruptionGuard::InterruptionGuard(OutputGroup& group) : m_group(group) {
  guarded_group = &group;
  struct sigaction action {};
  action.sa_handler = clean_up_and_end;
  action.sa_flags = SA_RESTART;
  for (std::size_t i = 0; i < ending_signals.size(); ++i) {
    sigaction(ending_signals[i], nullptr, &former_actions[i]);
    // What nohup or a shell has turned off stays off.
    if (former_actions[i].sa_handler != SIG_IGN) sigaction(ending_signals[i], &action, nullptr);
  }
}

InterruptionGuard::~InterruptionGuard() {
  if (!m_is_holding) hold_signals();
  m_group.remove_temporary_files();
  for (std::size_t i = 0; i < ending_signals.size(); ++i) {
    sigaction(ending_signals[i], &former_actions[i], nullptr);
  }
  if (const int signal = waiting_signal.exchange(0); signal != 0) std::raise(signal);
}

void InterruptionGuard::commit() {
  hold_signals();
  m_is_holding = true;
  MPI_Barrier(MPI_COMM_WORLD);  // any rank's handler would remove the files yet to be renamed
  m_group.commit();
}

}  // namespace quarkos::cli
