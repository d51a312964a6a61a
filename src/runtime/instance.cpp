#include <quarkos/runtime/detail/instance.hpp>

#include <fstream>

#include "runtime/cpu_model.hpp"

namespace quarkos::detail {

std::string cpu_model() {
  std::string model = " an unknown CPU";
  std::ifstream processors("/proc/cpuinfo");
  for (std::string line; std::getline(processors, line);) {
    if (line.starts_with("model name") || line.starts_with("CPU part")) {  // x86 or Arm
      model = line.substr(line.find(':') + 1);
      break;
    }
  }
  model.erase(0, model.find_first_not_of(' '));
  return model;
}

std::string host_model() {
  return concatenate(cpu_model(), " with packs of ", QUARKOS_SIMD_BYTES, " bytes");
}

template class InstanceOf<Kokkos::DefaultExecutionSpace>;
#ifdef KOKKOS_ENABLE_CUDA
template class InstanceOf<Kokkos::DefaultHostExecutionSpace>;
#endif

}  // namespace quarkos::detail
