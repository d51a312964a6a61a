#include "campaign.hpp"

#include <iostream>

#include <quarkos/base/require.hpp>
#include <quarkos/io/writable.hpp>

#include "gauge_files.hpp"
#include "ranks.hpp"

namespace quarkos::cli {
namespace {

class Campaign {
 public:
  Campaign(const OptionalPath& out, const Measurement& measurement, const CommonOptions& common)
      : m_has_out(out), m_measurement(measurement), m_common(common) {
    if (out)
      from_first_rank(
          [&] { return m_kept.emplace(*out, measurement.name, measurement.settings), ""; });
  }

  /// The kept one, or else a new one.
  Json result_for(const std::string& file) {
    if (m_has_out && !m_measurement.output) {
      Json kept = Json::parse(from_first_rank([&] { return text_of(m_kept->find(file)); }));
      if (!kept.is_null() && (m_common.ignore_checksum || kept["checksum"] != "unverified")) {
        for (const char* key : {"path", "settings"}) kept.erase(key);
        return kept;
      }
    }
    Job job(m_common, file, {m_measurement.output}, {file});
    if (m_has_out)
      check_writable(MPI_COMM_WORLD,
                     from_first_rank([&] { return m_kept->path_for(file).string(); }));
    const Json numbers = m_measurement.measure(job);
    Json result{{"file", file}, {"trajectory", job.file.metadata.sequence_number}};
    result.update(Json::parse(as_json(job.finish({}))));
    result.update(numbers);
    if (m_has_out) from_first_rank([&] { return m_kept->keep(file, result), ""; });
    ++m_measured;
    return result;
  }

  std::int64_t measured() const { return m_measured; }
  std::int64_t kept() const {
    return m_has_out ? std::stoll(from_first_rank([&] { return std::to_string(m_kept->count()); }))
                     : 0;
  }

 private:
  bool m_has_out;
  std::optional<KeptResults> m_kept;  // on the first rank
  const Measurement& m_measurement;
  const CommonOptions& m_common;
  std::int64_t m_measured = 0;
};

}  // namespace

Report run_campaign(const Configurations& configurations, const Measurement& measurement,
                    const CommonOptions& common) {
  const Texts& paths = configurations.paths;
  if (paths.size() == 1 && !is_folder(paths[0])) {
    require(!configurations.bins, "--bins needs several configurations");
    return {{"", Document{text_of(
                     Campaign(configurations.out, measurement, common).result_for(paths[0]))}}};
  }
  require(!measurement.output, "--save needs a single configuration");
  require(!measurement.modes,
          "a file of modes is for a single configuration; give --deflate a count");

  const Texts files = files_among(paths);
  Campaign campaign(configurations.out, measurement, common);
  const Failures failures;
  std::string last_cause;
  std::vector<Json> results;
  Texts failed;
  for (const std::string& file : files) {
    try {
      const std::int64_t before = campaign.measured();
      results.push_back(campaign.result_for(file));
      if (campaign.measured() == before || !is_first_rank()) continue;
      std::cerr << concatenate("measured ", printable(file), ", ", results.size() + failed.size(),
                               " of ", files.size(), '\n');
    } catch (const Error& error) {
      const std::string cause = error.what();
      // A cause that no file escapes lies in the options.
      if (results.empty() && cause == std::exchange(last_cause, cause)) throw;
      failures.report(cause.find(file) == std::string::npos ? concatenate(file, ": ", cause)
                                                            : cause);
      failed.push_back(file);
    }
  }

  Report report{{"configurations", std::int64_t{std::ssize(results)}},
                {"measured", campaign.measured()}};
  if (const std::int64_t unused = campaign.kept() - std::ssize(results); unused > 0)
    report.emplace_back("other_results", unused);
  if (!failed.empty()) report.emplace_back("failed", failed);
  if (results.empty()) return report;
  const Json extents = results.front().at("extents");
  for (const Json& result : results) {
    require(result.at("extents") == extents, "there is no mean over ",
            text_of(results.front().at("file")), " and ", text_of(result.at("file")),
            ", whose extents differ");
  }
  constexpr int usual_bins = 20;
  const int bins =
      std::min(configurations.bins.value_or(usual_bins), static_cast<int>(results.size()));
  Json means{{"extents", extents}, {"bins", bins}};
  means.update(measurement.average(results, bins));
  report.emplace_back("", Document{text_of(means)});
  return report;
}

void put_means(Json& object, const std::string& key, const Jackknife& means, std::size_t& first,
               std::size_t count) {
  object[key] = Numbers(&means.values[first], means.values.data() + first + count);
  object[key + "_error"] = Numbers(&means.errors[first], means.errors.data() + first + count);
  first += count;
}

}  // namespace quarkos::cli
