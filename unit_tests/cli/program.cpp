#include "cli/program.hpp"

#include <algorithm>
#include <cstdlib>
#include <sstream>

#include <nlohmann/json.hpp>

namespace quarkos::test {
namespace {

namespace fs = std::filesystem;

std::string setting(const char* name, const std::string& otherwise) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : otherwise;
}

std::string shell_word(const std::string& text) {
  std::string word = "'";
  for (const char c : text) word += c == '\'' ? "'\\''" : std::string(1, c);
  return word + '\'';
}

fs::path program_path() {
  std::error_code no_proc;
  const fs::path beside = fs::read_symlink("/proc/self/exe", no_proc).replace_filename("quarkos");
  return fs::absolute(setting("QUARKOS_PROGRAM", beside));
}

}  // namespace

std::string interrupt(const std::string& call, int signal) {
  return "export LD_PRELOAD='" INTERRUPTER "' INTERRUPT='" + call + ' ' + std::to_string(signal) +
         "' ASAN_OPTIONS=$ASAN_OPTIONS:verify_asan_link_order=0";
}

std::string Outcome::json(const std::string& key) const {
  return nlohmann::json::parse(out).at(key).dump();
}

Program::Program()
    : folder(make_temporary_folder()),
      links(plain::random_su3({6, 6, 6, 6}, 4, 1)),
      m_logs(make_temporary_folder()) {
  save(folder / "links.npy", npy_file(links));
}

Program::~Program() {
  fs::remove_all(folder);
  fs::remove_all(m_logs);
}

Outcome Program::run(const std::string& arguments, const Launch& launch) const {
  // A shell around each rank records its status, which mpirun would not tell.
  const auto log = [&](const char* name) { return shell_word(m_logs / name); };
  const std::string rank = "cd " + shell_word(folder) + "; (" + launch.prelude + "\nexec " +
                           shell_word(program_path()) + ' ' + arguments + "); echo $? >>" +
                           log("statuses");
  std::ostringstream command;
  command << "OMP_NUM_THREADS=" << launch.threads << ' '
          << setting("QUARKOS_MPIEXEC", DEFAULT_MPIEXEC) << " " RANKS_FLAG " " << launch.ranks
          << " sh -c " << shell_word(rank) << " >" << log("out") << " 2>" << log("errors")
          << " </dev/null";
  save(m_logs / "statuses", "");
  const int launcher_status = std::system(command.str().c_str());

  Outcome outcome{{}, contents_of(m_logs / "out"), contents_of(m_logs / "errors")};
  std::istringstream statuses(contents_of(m_logs / "statuses"));
  for (int status = 0; statuses >> status;) outcome.statuses.push_back(status);
  if (outcome.statuses.empty()) outcome.statuses.push_back(launcher_status);
  return outcome;
}

Outcome Program::succeed(const std::string& arguments, const Launch& launch) const {
  Outcome outcome = run(arguments, launch);
  EXPECT_EQ(outcome.statuses, std::vector(launch.ranks, 0)) << arguments;
  EXPECT_EQ(outcome.errors, "") << arguments;
  return outcome;
}

bool Program::link_data(const std::vector<std::string>& names) const {
  const fs::path data = setting("QUARKOS_DATA_DIR", "");
  if (data.empty()) return false;
  for (const std::string& name : names)
    fs::create_symlink(fs::absolute(data) / name, folder / name);
  return true;
}

void Program::expect_refusal(const std::string& arguments, const std::string& cause,
                             int ranks) const {
  SCOPED_TRACE(arguments);
  const auto files = names_in(folder);
  const Outcome outcome = run(arguments, {ranks});
  EXPECT_EQ(outcome.statuses, std::vector(ranks, 1));
  EXPECT_EQ(outcome.out, "");
  EXPECT_THAT(outcome.errors, testing::StartsWith("quarkos: error: "));
  EXPECT_THAT(outcome.errors, testing::HasSubstr(cause));
  EXPECT_EQ(std::count(outcome.errors.begin(), outcome.errors.end(), '\n'), 1) << outcome.errors;
  EXPECT_EQ(names_in(folder), files);
}

}  // namespace quarkos::test
