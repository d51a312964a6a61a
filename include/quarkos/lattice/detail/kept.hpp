#pragma once

#include <memory>
#include <mutex>
#include <typeindex>
#include <utility>
#include <vector>

#include <quarkos/base/detail/function_ref.hpp>
#include <quarkos/base/kokkos.hpp>
#include <quarkos/lattice/lattice.hpp>

namespace quarkos::detail {

/// What a lattice keeps for the loops that run on it, such as their halos. It goes with the lattice
/// or at Kokkos::finalize, whichever comes first.
class Kept : public std::enable_shared_from_this<Kept> {
 public:
  /// The T for which `fits` holds, from `make` if there is none yet.
  template <class T, class Fits, class Make>
  T& find(const Fits& fits, const Make& make) {
    void* found = find(typeid(T), [&](void* entry) { return fits(*static_cast<T*>(entry)); });
    return *static_cast<T*>(found != nullptr ? found : add(typeid(T), std::make_shared<T>(make())));
  }

 private:
  void* find(std::type_index type, FunctionRef<bool(void*)> fits);
  void* add(std::type_index type, std::shared_ptr<void> entry);

  std::mutex m_mutex;
  std::vector<std::pair<std::type_index, std::shared_ptr<void>>> m_entries;
};

/// The lattice's one T for that instance, which is its first member, `exec`.
template <class T, class Exec>
T& kept_for(const Exec& exec, const Lattice& lattice) {
  const auto fits = [&](const T& kept) { return same_instance(kept.exec, exec); };
  return kept_by(lattice).template find<T>(fits, [&] { return T{exec}; });
}

}  // namespace quarkos::detail
