// A GPU as a Device. All of the halos' CUDA calls are here.

#include "halo/device.hpp"

#ifdef KOKKOS_ENABLE_CUDA

#include <cuda_runtime.h>

#include <cstring>

#include "halo/gpu_aware.hpp"

namespace quarkos::detail {
namespace {

void check(const char* call, cudaError_t error) {
  if (error == cudaSuccess) return;
  cudaGetLastError();  // or Kokkos would meet it at its next launch
  fail(call, " says \"", cudaGetErrorString(error), '"');
}

class CudaDevice : public Device {
 public:
  explicit CudaDevice(const Kokkos::Cuda& exec) : m_exec(exec) {
    check("cudaSetDevice", cudaSetDevice(exec.cuda_device()));
    check("cudaStreamCreate", cudaStreamCreateWithFlags(&m_copies, cudaStreamNonBlocking));
    check("cudaEventCreate", cudaEventCreateWithFlags(&m_reached, cudaEventDisableTiming));
  }
  ~CudaDevice() override {
    cudaEventDestroy(m_reached);
    cudaStreamDestroy(m_copies);
  }

  Machine machine() const override {
    Machine machine{.gpu = true, .mpi_is_gpu_aware = mpi_is_gpu_aware()};
#ifdef KOKKOS_ENABLE_IMPL_CUDA_MALLOC_ASYNC
    machine.pooled_memory = true;
#endif
    return machine;
  }

  Bytes allocate(std::size_t count) override {
    return zeroed(allocate_bytes<Kokkos::CudaSpace>("quarkos::halo::buffer", count), count);
  }

  Bytes allocate_shared(std::size_t count, Handle& handle) override {
    // A handle exports a whole 2 MiB page, and only of memory from cudaMalloc.
    constexpr std::size_t page = std::size_t{2} << 20;
    void* memory = nullptr;
    check("cudaMalloc", cudaMalloc(&memory, divide_up(count, page) * page));
    const Bytes bytes(static_cast<std::byte*>(memory), cudaFree);
    cudaIpcMemHandle_t exported;
    check("cudaIpcGetMemHandle", cudaIpcGetMemHandle(&exported, memory));
    static_assert(sizeof exported == sizeof handle);
    std::memcpy(handle.data(), &exported, sizeof exported);
    return zeroed(bytes, count);
  }

  Bytes open(const Handle& handle, std::size_t /*count*/) override {
    cudaIpcMemHandle_t exported;
    std::memcpy(&exported, handle.data(), sizeof exported);
    void* memory = nullptr;
    check("cudaIpcOpenMemHandle",
          cudaIpcOpenMemHandle(&memory, exported, cudaIpcMemLazyEnablePeerAccess));
    return {static_cast<std::byte*>(memory), cudaIpcCloseMemHandle};
  }

  void follow_instance() override {
    check("cudaEventRecord", cudaEventRecord(m_reached, m_exec.cuda_stream()));
    check("cudaStreamWaitEvent", cudaStreamWaitEvent(m_copies, m_reached));
  }

  void copy(void* to, const void* from, std::size_t count) override {
    check("cudaMemcpyAsync", cudaMemcpyAsync(to, from, count, cudaMemcpyDefault, m_copies));
  }

  void wait() override { check("cudaStreamSynchronize", cudaStreamSynchronize(m_copies)); }

 private:
  Bytes zeroed(const Bytes& bytes, std::size_t count) {
    if (count > 0) check("cudaMemsetAsync", cudaMemsetAsync(bytes.get(), 0, count, m_copies));
    wait();
    return bytes;
  }

  Kokkos::Cuda m_exec;
  cudaStream_t m_copies = nullptr;
  cudaEvent_t m_reached = nullptr;
};

}  // namespace

std::unique_ptr<Device> make_gpu_device(const Kokkos::Cuda& exec) {
  return std::make_unique<CudaDevice>(exec);
}

}  // namespace quarkos::detail

#else

std::unique_ptr<quarkos::detail::Device> quarkos::detail::make_gpu_device(
    const Kokkos::DefaultExecutionSpace& /*exec*/) {
  fail("Halo: the only GPU back end of Quarkos is CUDA");
}

#endif
