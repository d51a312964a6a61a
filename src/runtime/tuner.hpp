#pragma once

#include <cstdint>
#include <mutex>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include <quarkos/runtime/detail/communicator.hpp>
#include <quarkos/runtime/detail/tuning.hpp>

#include "runtime/ledger.hpp"
#include "runtime/tuning_file.hpp"

namespace quarkos::detail {

/// The arguments of run_tuned().
struct TuningRequest {
  const Instance& instance;
  const char* name;
  const Tuning& tuning;
  FunctionRef<Parameters()> parameters;
  FunctionRef<void(const Choice&)> run;
  const Communicator* ranks;
};

/// A context's choices. Threads may share it: no lock is held during a trial or a collective.
class Tuner {
 public:
  Tuner(const ContextOptions& options, Ledger& ledger);

  /// For each new communicator; collective. Its first rank reads and writes the cache for all that
  /// name the same path.
  void join(const Communicator& ranks);

  Choice choose(const TuningRequest& request);

  double seconds() const;

 private:
  /// A choice in use. Those of several ranks belong to their communicator, as only then do all of
  /// them have it or lack it together.
  struct Settled {
    std::string name;
    std::vector<int> key;
    int threads;
    const Communicator* ranks;
    Choice choice;
  };

  Choice decide(const TuningRequest& request);
  std::optional<Choice> cached(const std::string& key, const Parameters& parameters) const;
  /// Nothing if there is no room to save the outputs.
  std::optional<Choice> try_out(const TuningRequest& request, const Parameters& parameters);
  double measure(const TuningRequest& request, const Choice& choice, int runs) const;
  void save(const std::string& key, const Parameters& parameters, const Choice& choice);

  bool m_enabled;
  std::string m_path;
  Ledger& m_ledger;

  mutable std::mutex m_mutex;
  std::unordered_multimap<std::uint64_t, Settled> m_settled;  // by a hash, to need no allocation
  TuningCache m_cache;
  TuningCache m_unsaved;
  std::optional<TuningFile> m_file;  // if this rank writes it
  double m_seconds = 0;
};

}  // namespace quarkos::detail
