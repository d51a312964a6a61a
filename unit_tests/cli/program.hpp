#pragma once

/// \file
/// Runs the real program. $QUARKOS_PROGRAM names it, if it does not lie beside the test, and
/// $QUARKOS_MPIEXEC replaces the launcher and its options.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <filesystem>
#include <string>
#include <vector>

#include "io/files.hpp"

namespace quarkos::test {

struct Launch {
  int ranks = 1;
  int threads = 1;
  /// Shell commands that each rank runs first.
  std::string prelude = {};
};

struct Outcome {
  std::vector<int> statuses;  ///< of each rank
  std::string out;
  std::string errors;

  /// Of a JSON report's key: its value as compact JSON, or as a number.
  std::string json(const std::string& key) const;
  double number(const std::string& key) const { return std::stod(json(key)); }
};

/// A prelude that sends the signal at a call, such as "fsync 2". See interrupter.cpp.
std::string interrupt(const std::string& call, int signal);

/// Runs in a new folder that holds `links.npy`: random SU(3) links on 6⁴ sites.
class Program : public testing::Test {
 protected:
  Program();
  ~Program() override;

  /// `arguments` are read by a shell.
  Outcome run(const std::string& arguments, const Launch& launch = {}) const;

  /// The same, expecting success on all ranks and nothing on the standard error.
  Outcome succeed(const std::string& arguments, const Launch& launch = {}) const;

  /// Expects one line with `cause`, failure on all ranks, and no new file.
  void expect_refusal(const std::string& arguments, const std::string& cause, int ranks = 1) const;

  /// Makes these folders of $QUARKOS_DATA_DIR appear in `folder`, if it is set.
  bool link_data(const std::vector<std::string>& names) const;

  std::filesystem::path folder;
  plain::Links links;

 private:
  std::filesystem::path m_logs;
};

}  // namespace quarkos::test
