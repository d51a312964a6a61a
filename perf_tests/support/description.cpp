#include "support/description.hpp"

#include <fstream>
#include <thread>

#include <quarkos/version.hpp>

#include "build_commit.hpp"
#include "build_facts.hpp"
#include "program/versions.hpp"
#include "support/settings.hpp"

namespace quarkos::perf {
namespace {

std::string cpu_name() {
  std::ifstream facts("/proc/cpuinfo");
  for (std::string line; std::getline(facts, line);) {
    if (line.starts_with("model name")) return line.substr(line.find(':') + 2);
  }
  return "unknown";
}

std::string gpu_name() {
#ifdef KOKKOS_ENABLE_CUDA
  return Kokkos::Cuda().cuda_device_prop().name;
#else
  return "none";
#endif
}

std::string compiler_name() {
#ifdef __NVCC__
  return detail::concatenate("nvcc ", __CUDACC_VER_MAJOR__, ".", __CUDACC_VER_MINOR__, " with ",
                             build::compiler);
#else
  return build::compiler;
#endif
}

std::string with_commas(const Coords& v) {
  return detail::concatenate(v[0], ",", v[1], ",", v[2], ",", v[3]);
}

}  // namespace

std::map<std::string, std::string> describe_run() {
  const Lattice& lattice = plain_lattice();
  // NOLINTNEXTLINE(readability-static-accessed-through-instance): static only before Kokkos 4.
  const int threads = Kokkos::DefaultHostExecutionSpace().concurrency();
  return {{"hardware.cpu", cpu_name()},
          {"hardware.cpus", std::to_string(std::thread::hardware_concurrency())},
          {"hardware.gpu", gpu_name()},
          {"build.version", QUARKOS_VERSION_STRING},
          {"build.commit", build::commit},
          {"build.compiler", compiler_name()},
          {"build.flags", build::flags},
          {"build.kokkos", program::kokkos_version() + " " + DefaultSpace::name()},
          {"build.mpi", program::mpi_library()},
          {"build.simd_bytes", std::to_string(QUARKOS_SIMD_BYTES)},
          {"build.threads", std::to_string(threads)},
          {"setting.lattice", with_commas(lattice.extents())},
          {"setting.grid", with_commas(lattice.grid())},
          {"setting.transport", to_string(lattice.transport())},
          {"setting.tuning", settings().context.tuning ? "on" : "off"},
          {"setting.profile", settings().context.profile ? "on" : "off"}};
}

}  // namespace quarkos::perf
