#pragma once

#include <atomic>

namespace quarkos {

/// Arithmetic and memory traffic. Bytes count each input read once and each output written once.
struct Work {
  double flops = 0;
  double bytes = 0;
};

/// What lattices share about the kernels that run on them.
class Context {
 public:
  /// The sum of what this rank's kernels have declared so far.
  Work work() const { return {m_flops.load(), m_bytes.load()}; }

  void declare(const Work& work) {
    m_flops += work.flops;
    m_bytes += work.bytes;
  }

 private:
  std::atomic<double> m_flops{0};
  std::atomic<double> m_bytes{0};
};

}  // namespace quarkos
