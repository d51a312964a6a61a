#include "runtime/tuner.hpp"

#include <algorithm>
#include <string_view>

#include <quarkos/version.hpp>

#include "runtime/clock.hpp"
#include "runtime/search.hpp"

namespace quarkos::detail {
namespace {

std::uint64_t hash_of(std::string_view name, std::span<const int> key) {
  const std::hash<std::string_view> hash;
  return 31 * hash(name) + hash({reinterpret_cast<const char*>(key.data()), key.size_bytes()});
}

/// Runs a step that all of the ranks, if there are any, fail together.
template <class Step>
void together(const Communicator* ranks, const Step& step) {
  if (ranks == nullptr) return step();
  ranks->collectively(step);
}

/// The choice of the lowest rank that has one.
std::optional<Choice> first_of(const Communicator& ranks, const std::optional<Choice>& own) {
  int first = own ? ranks.rank() : ranks.size();
  MPI_Allreduce(MPI_IN_PLACE, &first, 1, MPI_INT, MPI_MIN, ranks.handle());
  if (first == ranks.size()) return {};
  Choice choice = own.value_or(Choice{});
  MPI_Bcast(choice.data(), static_cast<int>(choice.size()), MPI_INT, first, ranks.handle());
  return choice;
}

/// While it lives, the launches of its thread are not counted. Then it restores what they changed.
class Trials {
 public:
  Trials(const TuningRequest& request, Ledger& ledger)
      : m_instance(request.instance), m_originals(request.tuning.restored()), m_ledger(ledger) {
    for (const auto& original : m_originals) {
      m_copies.push_back(m_instance.allocate("quarkos::tuning::backup", original.size()));
    }
    for (std::size_t i = 0; i < m_copies.size(); ++i) {
      m_instance.copy(m_copies[i].get(), m_originals[i].data(), m_originals[i].size());
    }
    m_instance.fence();
    const std::scoped_lock lock(m_ledger.mutex);
    m_entry = m_ledger.threads_in_trials.insert(std::this_thread::get_id());
  }
  Trials(const Trials&) = delete;
  Trials& operator=(const Trials&) = delete;

  ~Trials() {
    for (std::size_t i = 0; i < m_copies.size(); ++i) {
      m_instance.copy(m_originals[i].data(), m_copies[i].get(), m_originals[i].size());
    }
    m_instance.fence();
    const std::scoped_lock lock(m_ledger.mutex);
    m_ledger.threads_in_trials.erase(m_entry);
  }

 private:
  const Instance& m_instance;
  std::span<const std::span<std::byte>> m_originals;
  std::vector<std::shared_ptr<void>> m_copies;
  Ledger& m_ledger;
  std::multiset<std::thread::id>::iterator m_entry;
};

}  // namespace

Tuner::Tuner(const ContextOptions& options, Ledger& ledger)
    : m_enabled(options.tuning), m_path(options.tuning_cache.string()), m_ledger(ledger) {}

void Tuner::join(const Communicator& ranks) {
  ranks.require_same("Lattice: the contexts' tuning options", {m_enabled ? 1.0 : 0.0});
  {
    const std::lock_guard lock(m_mutex);  // a former communicator may have had this address
    std::erase_if(m_settled, [&](const auto& entry) { return entry.second.ranks == &ranks; });
  }
  if (!m_enabled) return;

  const bool follows = ranks.broadcast(m_path, 0) == m_path && ranks.rank() != 0;
  std::string text;
  ranks.collectively([&] {
    if (follows || m_path.empty()) return;
    const std::lock_guard lock(m_mutex);
    if (!m_file) m_file = TuningFile(m_path);
    text = m_file->text();
  });
  const std::string of_first_rank = ranks.broadcast(text, 0);
  const std::lock_guard lock(m_mutex);
  m_cache.merge(parse_tuning_cache(follows ? of_first_rank : text));
}

double Tuner::seconds() const {
  const std::lock_guard lock(m_mutex);
  return m_seconds;
}

Choice Tuner::choose(const TuningRequest& request) {
  const std::span<const int> key = request.tuning.key();
  const std::uint64_t hash = hash_of(request.name, key);
  const int threads = request.instance.threads();
  {
    const std::lock_guard lock(m_mutex);
    for (auto [at, end] = m_settled.equal_range(hash); at != end; ++at) {
      const Settled& known = at->second;
      // Ranks must find or miss a collective choice together, whatever their threads.
      if (known.ranks == request.ranks && (known.ranks != nullptr || known.threads == threads) &&
          known.name == request.name && std::ranges::equal(known.key, key)) {
        return known.choice;
      }
    }
  }
  const Choice choice = decide(request);
  const std::lock_guard lock(m_mutex);
  m_settled.emplace(
      hash, Settled{request.name, {key.begin(), key.end()}, threads, request.ranks, choice});
  return choice;
}

Choice Tuner::decide(const TuningRequest& request) {
  const Parameters parameters = request.parameters();
  const Choice usual = default_choice(parameters);
  const auto is_fixed = [](const Parameter& parameter) { return parameter.candidates.size() == 1; };
  if (!m_enabled || std::ranges::all_of(parameters, is_fixed)) return usual;

  const std::string key =
      concatenate(request.name, request.tuning.key_text(), "; ", request.instance.device(),
                  "; threads=", request.instance.threads(), "; version=" QUARKOS_VERSION_STRING);
  std::optional<Choice> choice = cached(key, parameters);
  if (request.ranks != nullptr) choice = first_of(*request.ranks, choice);
  if (choice) return *choice;

  const double before = seconds();
  const auto start = Clock::now();
  choice = try_out(request, parameters);
  if (choice) save(key, parameters, *choice);
  const std::lock_guard lock(m_mutex);
  // Searches within this one have added their time already.
  m_seconds = std::max(m_seconds, before + seconds_since(start));
  return choice.value_or(usual);
}

std::optional<Choice> Tuner::cached(const std::string& key, const Parameters& parameters) const {
  const std::lock_guard lock(m_mutex);
  const auto entry = m_cache.find(key);
  if (entry == m_cache.end() || entry->second.size() != parameters.size()) return {};
  Choice choice{};
  for (std::size_t i = 0; i < parameters.size(); ++i) {
    const auto value = entry->second.find(parameters[i].name);
    if (value == entry->second.end() ||
        std::ranges::count(parameters[i].candidates, value->second) == 0) {
      return {};
    }
    choice[i] = value->second;
  }
  return choice;
}

std::optional<Choice> Tuner::try_out(const TuningRequest& request, const Parameters& parameters) {
  std::optional<Trials> trials;
  try {
    together(request.ranks, [&] { trials.emplace(request, m_ledger); });
  } catch (const Error&) {
    return {};
  }
  return search(parameters,
                [&](const Choice& choice, int runs) { return measure(request, choice, runs); });
}

double Tuner::measure(const TuningRequest& request, const Choice& choice, int runs) const {
  // A sample in which some rank tuned a kernel of its own says nothing, and is taken again.
  while (true) {
    if (request.ranks != nullptr) MPI_Barrier(request.ranks->handle());
    const double tuned_before = seconds();
    const auto start = Clock::now();
    std::exception_ptr failure;
    for (int run = 0; run < runs; ++run) {
      try {
        request.run(choice);
      } catch (const std::exception&) {
        failure = std::current_exception();  // the neighbours still wait for the other runs
      }
    }
    request.instance.fence();
    std::array times{seconds_since(start), seconds() - tuned_before};
    together(request.ranks, [&] {
      if (failure) std::rethrow_exception(failure);
    });
    if (request.ranks != nullptr) {
      MPI_Allreduce(MPI_IN_PLACE, times.data(), 2, MPI_DOUBLE, MPI_MAX, request.ranks->handle());
    }
    if (times[1] == 0) return times[0];
  }
}

void Tuner::save(const std::string& key, const Parameters& parameters, const Choice& choice) {
  CachedChoice entry;
  for (std::size_t i = 0; i < parameters.size(); ++i) entry[parameters[i].name] = choice[i];
  const std::lock_guard lock(m_mutex);
  m_cache[key] = entry;
  if (!m_file) return;
  m_unsaved[key] = entry;
  try {
    m_file->merge(m_unsaved, /*wait=*/m_unsaved.size() == 1);  // not again after a failure
    m_unsaved.clear();
  } catch (const Error&) {
    // The other ranks are not here to fail with this one, and only time is lost. The next entry
    // brings another attempt.
  }
}

}  // namespace quarkos::detail
