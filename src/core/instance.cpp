#include <quarkos/core/instance.hpp>

#include <fstream>

#include "core/cpu_model.hpp"
#include "core/targets.hpp"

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

#define QUARKOS_INSTANTIATE_INSTANCE(Space) template class InstanceOf<Space>;
QUARKOS_FOR_EACH_SPACE(QUARKOS_INSTANTIATE_INSTANCE)

}  // namespace quarkos::detail
