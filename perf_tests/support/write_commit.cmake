# Runs at every build, and touches OUTPUT only if the commit has changed.
if(NOT COMMIT)
  execute_process(COMMAND git describe --always --dirty OUTPUT_VARIABLE COMMIT
                  OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
endif()
if(NOT COMMIT)
  set(COMMIT unknown)
endif()
file(CONFIGURE OUTPUT "${OUTPUT}" @ONLY CONTENT [[
#pragma once

namespace quarkos::perf::build {
inline constexpr const char* commit = "@COMMIT@";
}  // namespace quarkos::perf::build
]])
