#pragma once

/// \file
/// How a failure reaches a C caller: as a message, and the end of the job.

#include <exception>

#include <quarkos/base/require.hpp>

namespace quarkos::milc {

using quarkos::require;

template <class T>
T* not_null(T* pointer, const char* name) {
  require(pointer != nullptr, name, " is a null pointer");
  return pointer;
}

/// Needs no other rank's help, as those may be waiting for this one.
[[noreturn]] void end_job(const char* function, const char* cause) noexcept;

/// Runs the body of a C function.
template <class Body>
auto guarded(const char* function, const Body& body) noexcept {
  try {
    return body();
  } catch (const std::exception& error) {
    end_job(function, error.what());
  } catch (...) {
    end_job(function, "an exception of unknown type");
  }
}

}  // namespace quarkos::milc
