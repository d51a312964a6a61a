#include "campaign.hpp"

#include <iostream>
#include <set>

#include <quarkos/base/require.hpp>
#include <quarkos/io/writable.hpp>
#include <quarkos/md/ensemble.hpp>

#include "ranks.hpp"
#include "result_files.hpp"

namespace quarkos::cli {
namespace {

namespace fs = std::filesystem;

std::string text_of(const Json& json) {
  return json.dump(-1, ' ', /*ensure_ascii=*/true, Json::error_handler_t::replace);
}

bool is_folder(const std::string& path) {
  return !from_first_rank([&] {
            std::error_code unreadable;
            return fs::is_directory(path, unreadable) ? "yes" : "";
          }).empty();
}

Texts files_of_run(const fs::path& folder) {
  from_first_rank([&] {
    require(fs::exists(folder / "options.json"), folder.string(),
            " is a folder, but not that of a run; name the files in it");
    return "";
  });
  const int warmup = read_options(MPI_COMM_WORLD, folder / "options.json").warmup.value_or(0);
  std::istringstream list(from_first_rank([&] {
    std::string paths;
    for (const std::string& path : configurations_of_run(folder, warmup)) paths += path + '\0';
    return paths;
  }));
  Texts files;
  for (std::string path; std::getline(list, path, '\0');) files.push_back(path);
  return files;
}

Texts files_among(const Texts& paths) {
  Texts files;
  for (const std::string& path : paths) {
    const Texts found = is_folder(path) ? files_of_run(path) : Texts{path};
    files.insert(files.end(), found.begin(), found.end());
  }
  from_first_rank([&] {
    std::set<fs::path> seen;
    for (const std::string& file : files) {
      require(seen.insert(fs::absolute(file).lexically_normal()).second, file,
              " is named twice, which would make the errors too small");
    }
    return "";
  });
  return files;
}

/// A result that was kept with other settings, which ends the whole call.
class OtherSettings : public Error {
 public:
  using Error::Error;
};

class Campaign {
 public:
  Campaign(const OptionalPath& out, const Measurement& measurement, const CommonOptions& common)
      : m_out(out), m_measurement(measurement), m_common(common) {}

  /// The kept one, or else a new one.
  Json result_for(const std::string& file) {
    const auto name = [&] { return result_name(file, m_measurement.name); };
    const fs::path path = m_out ? *m_out / fs::path(from_first_rank(name)) : "";
    if (m_out && !m_measurement.output) {
      Json kept = Json::parse(from_first_rank([&] { return text_in(path); }), nullptr, false);
      if (kept.contains("settings")) return checked(std::move(kept), path);
    }
    Job job(m_common, file, {m_measurement.output}, {file});
    if (m_out) {
      from_first_rank([&] { return fs::create_directories(*m_out), ""; });
      check_writable(MPI_COMM_WORLD, path);
    }
    const Json numbers = m_measurement.measure(job);
    Json result{{"file", file}, {"trajectory", job.file.metadata.sequence_number}};
    result.update(Json::parse(as_json(job.finish({}))));
    result["settings"] = m_measurement.settings;
    result.update(numbers);
    if (m_out) from_first_rank([&] { return keep_text(path, text_of(result) + '\n'), ""; });
    ++m_measured;
    return result;
  }

  std::int64_t measured() const { return m_measured; }

 private:
  Json checked(Json kept, const fs::path& path) const {
    if (kept["settings"] == m_measurement.settings) return kept;
    throw OtherSettings(path.string() + " has the settings " + text_of(kept["settings"]) +
                        ", not " + text_of(m_measurement.settings) + "; name another --out");
  }

  const OptionalPath& m_out;
  const Measurement& m_measurement;
  const CommonOptions& m_common;
  std::int64_t m_measured = 0;
};

}  // namespace

Report run_campaign(const Configurations& configurations, const Measurement& measurement,
                    const CommonOptions& common) {
  const Texts& paths = configurations.paths;
  Campaign campaign(configurations.out, measurement, common);
  if (paths.size() == 1 && !is_folder(paths[0])) {
    require(!configurations.bins, "--bins needs several configurations");
    Json result = campaign.result_for(paths[0]);
    result.erase("settings");
    return {{"", Document{text_of(result)}}};
  }
  require(!measurement.output, "--save needs a single configuration");

  const Texts files = files_among(paths);
  const Failures failures;
  std::vector<Json> results;
  Texts failed;
  for (const std::string& file : files) {
    try {
      const std::int64_t before = campaign.measured();
      results.push_back(campaign.result_for(file));
      if (campaign.measured() == before || !is_first_rank()) continue;
      std::cerr << concatenate("measured ", printable(file), ", ", results.size() + failed.size(),
                               " of ", files.size(), '\n');
    } catch (const OtherSettings&) {
      throw;
    } catch (const Error& error) {
      const std::string cause = error.what();
      failures.report(cause.find(file) == std::string::npos ? concatenate(file, ": ", cause)
                                                            : cause);
      failed.push_back(file);
    }
  }

  Report report{{"configurations", std::int64_t{std::ssize(results)}},
                {"measured", campaign.measured()}};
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
