#pragma once

/// \file
/// All that lives from qudaInit to qudaFinalize: the only global state in the project.

#include <quda_milc_interface.h>

#include <map>
#include <memory>
#include <string>
#include <typeindex>

#include <quarkos/field/transfer.hpp>

#include "failure.hpp"
#include "pinned_pool.hpp"
#include "runtime.hpp"

namespace quarkos::milc {

using Exec = Kokkos::DefaultExecutionSpace;

class Session {
  Runtime m_runtime;  // first, as the rest needs MPI and Kokkos

 public:
  Session(const QudaInitArgs_t& args, MPI_Comm comm);

  /// The session's `Part` of this number, such as a field or a plan. It is made on first use, from
  /// the instance and the lattice if it takes them and from `arguments`, and then kept.
  template <class Part, class... Arguments>
  Part& kept(int number = 0, Arguments&&... arguments) {
    std::shared_ptr<void>& part = m_parts[{typeid(Part), number}];
    if constexpr (std::is_constructible_v<Part, const Exec&, const Lattice&, Arguments...>) {
      if (!part) part = std::make_shared<Part>(exec, lattice, arguments...);
    } else {
      if (!part) part = std::make_shared<Part>(arguments...);
    }
    return *static_cast<Part*>(part.get());
  }

  MPI_Comm comm() const { return m_runtime.comm(); }

  /// Prints a line among MILC's own, if the verbosity is at least `level`.
  void say(QudaVerbosity level, const std::string& line) const;

  const Exec exec;
  const Lattice lattice;
  PinnedPool memory;
  Transfer<> transfer;

 private:
  QudaVerbosity m_verbosity;
  std::map<std::pair<std::type_index, int>, std::shared_ptr<void>> m_parts;
};

bool is_running();

/// Throws outside qudaInit and qudaFinalize.
Session& session();

/// Calls `body` with a float if `precision` is 1, and with a double if it is 2.
template <class Body>
auto in_precision(int precision, const Body& body) {
  require(precision == 1 || precision == 2, "a precision is ", precision,
          " but must be 1 for single or 2 for double");
  return precision == 1 ? body(float{}) : body(double{});
}

/// Runs the body of a C function that works on arrays, and completes its loads and stores.
template <class Body>
void serve(const char* function, int precision, const Body& body) noexcept {
  guarded(function, [&] {
    Session& current = session();
    in_precision(precision, body);
    current.transfer.wait();
  });
}

}  // namespace quarkos::milc
