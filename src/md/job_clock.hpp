#pragma once

#include <algorithm>
#include <utility>

#include <quarkos/md/ensemble.hpp>

namespace quarkos::detail {

/// When a job writes a checkpoint, and when it ends. All ranks get one answer.
class JobClock {
 public:
  /// What watch() throws.
  struct Stop {
    RunEnd reason;
  };

  JobClock(const Communicator& ranks, const RunControl& control)
      : m_ranks(ranks), m_control(control) {}

  double seconds() const { return MPI_Wtime() - m_start; }

  /// Throws if the job is asked to stop, or if it might not save in time after the next call.
  void watch() {
    const double now = seconds();
    m_longest_wait = std::max(m_longest_wait, now - std::exchange(m_watched, now));
    const bool is_asked = m_control.should_stop && m_control.should_stop();
    const bool is_late =
        m_control.time_limit && now + 2 * (m_longest_wait + m_saving) > *m_control.time_limit;
    const int reason = most(is_asked ? 2 : is_late ? 1 : 0);
    if (reason != 0) throw Stop{reason == 2 ? RunEnd::stopped : RunEnd::time_limit};
  }

  /// As often as keeps checkpoints within a twentieth of the time.
  bool checkpoint_is_due() const { return most(seconds() - m_saved >= 20 * m_saving ? 1 : 0) != 0; }

  template <class Save>
  void time_checkpoint(const Save& save) {
    const double before = seconds();
    save();
    m_saved = seconds();
    m_saving = m_saved - before;
  }

 private:
  int most(int value) const {
    MPI_Allreduce(MPI_IN_PLACE, &value, 1, MPI_INT, MPI_MAX, m_ranks.handle());
    return value;
  }

  const Communicator& m_ranks;
  const RunControl& m_control;
  double m_start = MPI_Wtime();
  double m_watched = 0;
  double m_longest_wait = 0;
  double m_saved = 0;
  double m_saving = 0;
};

}  // namespace quarkos::detail
