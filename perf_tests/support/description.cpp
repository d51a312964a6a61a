#include "support/description.hpp"

#include <thread>

#include <quarkos/version.hpp>

#include "build_commit.hpp"
#include "build_facts.hpp"
#include "program/versions.hpp"
#include "runtime/cpu_model.hpp"
#include "support/settings.hpp"

namespace quarkos::perf {
namespace {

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

}  // namespace

std::map<std::string, std::string> describe_run() {
  const Lattice& lattice = plain_lattice();
  // NOLINTNEXTLINE(readability-static-accessed-through-instance): static only before Kokkos 4.
  const int threads = Kokkos::DefaultHostExecutionSpace().concurrency();
  return {{"hardware.cpu", detail::cpu_model()},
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
          {"setting.lattice", detail::concatenate(lattice.extents())},
          {"setting.grid", detail::concatenate(lattice.grid())},
          {"setting.transport", to_string(lattice.transport())},
          {"setting.tuning", settings().context.tuning ? "on" : "off"},
          {"setting.profile", settings().context.profile ? "on" : "off"}};
}

}  // namespace quarkos::perf
