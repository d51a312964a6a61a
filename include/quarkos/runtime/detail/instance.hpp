#pragma once

#include <cstddef>
#include <memory>
#include <string>

#include <quarkos/runtime/detail/memory.hpp>

namespace quarkos::detail {

/// An execution-space instance of any type, so that the tuner and the profile are no templates.
class Instance {
 public:
  virtual void fence() const = 0;
  virtual int threads() const = 0;
  /// The back end and the processor's model.
  virtual std::string device() const = 0;
  virtual std::shared_ptr<void> allocate(const char* label, std::size_t bytes) const = 0;
  /// Queues a copy within the instance's memory space.
  virtual void copy(void* to, const void* from, std::size_t bytes) const = 0;

 protected:
  ~Instance() = default;
};

/// Borrows `exec`.
template <class Exec>
class InstanceOf final : public Instance {
 public:
  explicit InstanceOf(const Exec& exec) : m_exec(exec) {}

  void fence() const override;
  int threads() const override;
  std::string device() const override;
  std::shared_ptr<void> allocate(const char* label, std::size_t bytes) const override;
  void copy(void* to, const void* from, std::size_t bytes) const override;

 private:
  using Memory = typename Exec::memory_space;

  const Exec& m_exec;
};

/// The host's processor, and the width of the packs that the library was built for.
std::string host_model();

template <class Exec>
void InstanceOf<Exec>::fence() const {
  detail::fence(m_exec, "quarkos::timing");
}

template <class Exec>
int InstanceOf<Exec>::threads() const {
  // NOLINTNEXTLINE(readability-static-accessed-through-instance): static only in old Kokkos.
  return m_exec.concurrency();
}

template <class Exec>
std::string InstanceOf<Exec>::device() const {
  if constexpr (is_host<Exec>) {
    return concatenate(Exec::name(), " on ", host_model());
  } else {
    return concatenate(Exec::name(), " on ", m_exec.cuda_device_prop().name);
  }
}

template <class Exec>
std::shared_ptr<void> InstanceOf<Exec>::allocate(const char* label, std::size_t bytes) const {
  const auto buffer = detail::allocate<char, Memory>(label, bytes);
  return {std::make_shared<const Buffer<char, Memory>>(buffer), buffer.data()};
}

template <class Exec>
void InstanceOf<Exec>::copy(void* to, const void* from, std::size_t bytes) const {
  copy_bytes<Memory, Memory>(m_exec, to, from, bytes);
}

extern template class InstanceOf<Kokkos::DefaultExecutionSpace>;
#ifdef KOKKOS_ENABLE_CUDA
extern template class InstanceOf<Kokkos::DefaultHostExecutionSpace>;
#endif

}  // namespace quarkos::detail
