#include "md/run_folder.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <iomanip>

#include <quarkos/io/gauge_file.hpp>
#include <quarkos/kernel/field_algebra.hpp>
#include <quarkos/kernel/reduce.hpp>

#include "io/header_text.hpp"
#include "md/history_lines.hpp"
#include "md/option_table.hpp"
#include "runtime/pending_file.hpp"

namespace quarkos::detail {
namespace {

namespace fs = std::filesystem;

constexpr const char* options_name = "options.json";
constexpr const char* history_name = "history.jsonl";
constexpr const char* checkpoint_name = "checkpoint.ildg";

constexpr const char* version_key = "QUARKOS_CHECKPOINT";
constexpr const char* version = "1";
constexpr const char* random_key = "QUARKOS_RANDOM_KEY";
constexpr const char* options_key = "QUARKOS_OPTIONS";

constexpr const char* way_out = "; put it back, or start a new folder from a saved configuration";

/// Runs `step` on the first rank. Its error reaches all, with the path in front.
template <class Step>
void on_first_rank(const Communicator& ranks, const fs::path& path, const Step& step) {
  ranks.collectively([&] {
    try {
      if (ranks.rank() == 0) step();
    } catch (const std::exception& error) {
      fail(path.string(), ": ", error.what());
    }
  });
}

std::string read_all(const OpenFile& file, std::int64_t max_bytes) {
  const struct stat status = file.status();
  require(S_ISREG(status.st_mode), "this is not a regular file");
  require(status.st_size <= max_bytes, "the file has over ", max_bytes, " bytes");
  std::string text(status.st_size, '\0');
  file.read(0, std::as_writable_bytes(std::span(text)));
  return text;
}

std::string label(const GaugeMetadata& metadata, const std::string& key) {
  const auto& entries = metadata.header_entries;
  const auto entry = std::ranges::find(entries, key, &std::pair<std::string, std::string>::first);
  return entry == entries.end() ? "" : entry->second;
}

GaugeMetadata metadata_of(const RunFolder::Checkpoint& state) {
  GaugeMetadata metadata{.sequence_number = state.trajectory};
  auto& entries = metadata.header_entries;
  entries.emplace_back("TRAJECTORY", std::to_string(state.trajectory));
  entries.emplace_back("WARMUP", state.trajectory <= *state.options.warmup ? "yes" : "no");
  entries.emplace_back("QUARK_ACTION", state.options.masses.empty() ? "none" : "hisq");
  for (auto [name, value] : action_options(state.options)) {
    std::ranges::replace(name, '-', '_');
    entries.emplace_back(upper_case(name), value);
  }
  entries.emplace_back("SEED", std::to_string(*state.options.seed));
  return metadata;
}

}  // namespace

std::string gauge_action_of(const GaugeMetadata& metadata) {
  return label(metadata, "GAUGE_ACTION");
}

bool exists(const Communicator& ranks, const fs::path& path) {
  bool found = false;
  on_first_rank(ranks, path, [&] { found = fs::exists(fs::symlink_status(path)); });
  return !ranks.broadcast(found ? "yes" : "", 0).empty();
}

EnsembleOptions options_in(const Communicator& ranks, const fs::path& path) {
  constexpr std::int64_t max_bytes = 1 << 16;
  std::string text;
  on_first_rank(ranks, path, [&] {
    text = read_all(OpenFile(path, O_RDONLY | O_NONBLOCK), max_bytes);
    parse_options(text);
  });
  return parse_options(ranks.broadcast(text, 0));
}

RunFolder::RunFolder(const Communicator& ranks, fs::path path)
    : m_ranks(ranks), m_path(std::move(path)) {
  on_first_rank(ranks, m_path, [&] {
    fs::create_directories(m_path);
    const int descriptor =
        open((m_path / history_name).c_str(), O_RDWR | O_CREAT | O_CLOEXEC, DEFFILEMODE);
    if (descriptor < 0) fail("cannot open ", history_name, " (", last_system_error(), ')');
    m_history.emplace(descriptor);
    if (flock(descriptor, LOCK_EX | LOCK_NB) == 0) return;
    require(errno != EWOULDBLOCK, "another job is working on this run; wait for its end");
    fail("cannot lock the run (", last_system_error(), "); use a file system with locks");
  });
}

std::optional<RunFolder::Checkpoint> RunFolder::inspect_checkpoint() const {
  const fs::path path = m_path / checkpoint_name;
  if (!exists(m_ranks, path)) return {};
  const GaugeMetadata metadata = inspect_gauge(m_ranks.handle(), path).metadata;
  const std::string stated = label(metadata, version_key);
  try {
    require(
        !stated.empty() && 0 <= metadata.sequence_number && metadata.sequence_number < INT32_MAX,
        "this is no run's checkpoint");
    require(stated == version, "the checkpoint has the format ", stated,
            ", and this Quarkos reads ", version, "; use a later release");
    const std::optional<std::int64_t> key = integer_in(label(metadata, random_key));
    require(key.has_value(), "the checkpoint has no ", random_key);
    return Checkpoint{static_cast<int>(metadata.sequence_number),
                      parse_options(label(metadata, options_key)),
                      static_cast<std::uint64_t>(*key)};
  } catch (const Error& error) {
    fail(path.string(), ": ", error.what());
  }
}

EnsembleOptions RunFolder::read_options() const {
  const fs::path path = m_path / options_name;
  return exists(m_ranks, path) ? options_in(m_ranks, path) : EnsembleOptions{};
}

std::vector<TrajectoryRecord> RunFolder::read_history(std::optional<int> checkpoint) {
  constexpr std::int64_t max_bytes = std::int64_t{1} << 30;
  const int count = checkpoint.value_or(0);
  std::string text;
  on_first_rank(m_ranks, m_path / history_name, [&] {
    text = read_all(*m_history, max_bytes);
    require(checkpoint || text.empty(), "the run has trajectories, but its ", checkpoint_name,
            " is gone", way_out);
    require(std::ranges::count(text, '\n') >= count, "it has ", std::ranges::count(text, '\n'),
            " lines, but the checkpoint is at trajectory ", count, way_out);
    std::string_view rest = text;
    take_history(rest, count);
    text.resize(text.size() - rest.size());
  });
  text = m_ranks.broadcast(std::move(text), 0);
  m_history_bytes = std::ssize(text);
  std::string_view lines = text;
  return take_history(lines, count);
}

void RunFolder::read_links(const Exec& exec, const Links& links) const {
  try {
    read_gauge(exec, links, m_path / checkpoint_name);
  } catch (const ChecksumMismatch&) {
    fail((m_path / checkpoint_name).string(), " is damaged, as its checksum shows", way_out);
  }
}

void RunFolder::tidy() const {
  on_first_rank(m_ranks, m_path, [&] {
    if (ftruncate(m_history->descriptor(), m_history_bytes) != 0)
      fail("cannot shorten ", history_name, " (", last_system_error(), ')');
    for (const fs::directory_entry& entry : fs::directory_iterator(m_path)) {
      if (is_temporary_name(entry.path())) fs::remove(entry.path());
    }
  });
}

void RunFolder::write_options(const EnsembleOptions& options) const {
  const fs::path path = m_path / options_name;
  on_first_rank(m_ranks, path, [&] {
    const std::string text = options_text(options);
    require_within_size_limit(std::ssize(text));
    PendingFile file{Destination(path)};
    OpenFile(file.path(), O_WRONLY).write(0, std::as_bytes(std::span(text)));
    file.prepare();
    file.commit();
    file.flush_folder();
  });
}

void RunFolder::remove_options() const {
  on_first_rank(m_ranks, m_path, [&] { fs::remove(m_path / options_name); });
}

void RunFolder::append(const TrajectoryRecord& record) {
  const std::string line = history_line(record);
  on_first_rank(m_ranks, m_path / history_name, [&] {
    require_within_size_limit(m_history_bytes + std::ssize(line));
    m_history->write(m_history_bytes, std::as_bytes(std::span(line)));
    m_history_bytes += std::ssize(line);
  });
}

void RunFolder::write_checkpoint(const Exec& exec, const Links& links,
                                 const Checkpoint& checkpoint) const {
  on_first_rank(m_ranks, m_path / history_name, [&] {
    if (fsync(m_history->descriptor()) != 0) fail("cannot write (", last_system_error(), ')');
  });
  GaugeMetadata metadata = metadata_of(checkpoint);
  std::string options = options_text(checkpoint.options);
  std::erase(options, '\n');
  metadata.header_entries.emplace_back(version_key, version);
  metadata.header_entries.emplace_back(random_key,
                                       std::to_string(static_cast<std::int64_t>(checkpoint.key)));
  metadata.header_entries.emplace_back(options_key, options);
  write_gauge(exec, links, m_path / checkpoint_name, FileFormat::ildg, {.metadata = metadata});
}

void RunFolder::save_configuration(const Exec& exec, const Links& links,
                                   const Checkpoint& state) const {
  const FileFormat format = *state.options.save_format;
  const fs::path path = m_path / concatenate("config.", std::setfill('0'), std::setw(6),
                                             state.trajectory, '.', to_string(format));
  if (!exists(m_ranks, path))
    return write_gauge(exec, links, path, format, {.metadata = metadata_of(state)});
  const auto difference = read_gauge<double>(exec, links.lattice(), path);
  axpy(exec, difference, -1, links);
  require(norm2(exec, difference) == 0, path.string(), " holds other links than this run has at ",
          "trajectory ", state.trajectory, "; move it away, and go on");
}

}  // namespace quarkos::detail
