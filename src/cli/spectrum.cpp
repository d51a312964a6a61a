// The commands with valence quarks.

#include <quarkos/measure/spectrum.hpp>

#include "campaign.hpp"
#include "low_modes.hpp"

namespace quarkos::cli {
namespace {

Json settings_of(const std::vector<ValenceQuark>& quarks, double tolerance) {
  Json settings;
  for (const auto& [mass, epsilon, twist] : quarks) {
    settings["masses"].push_back(mass);
    settings["naik-epsilons"].push_back(epsilon);
    settings["twists"].push_back(twist);
  }
  settings["tolerance"] = tolerance;
  return settings;
}

/// Refuses a command that does not fit in memory, and notes its modes in the result.
template <class Command>
Deflation prepare(const Job& job, const Command& command, Json& result) {
  const Deflate deflate = counted(job, command.deflate);
  job.require_room(0, bytes_needed(command.quarks, deflate, job.lattice));
  if (deflate.count > 0) result["modes"] = deflate.count;
  return deflate.file ? Deflation(read_single_modes(job, *deflate.file)) : deflate.count;
}

Json spectrum_of(Job& job, const Spectrum& command) {
  Json result;
  const Deflation deflation = prepare(job, command, result);
  const auto links = job.read_su3<double>();
  std::vector<Correlator> correlators;
  result["seconds_spectrum"] = seconds_of(job.exec, [&] {
    correlators = meson_correlators(job.exec, links, command.quarks, command.options, deflation);
  });
  for (const auto& [channel, i, j, values] : correlators) {
    Json correlator{{"channel", to_string(channel)},
                    {"masses", {command.quarks[i].mass, command.quarks[j].mass}},
                    {"quarks", {i, j}},
                    {"real", values}};
    if (channel == Channel::pion5) correlator["effective_mass"] = effective_masses(values);
    result["correlators"].push_back(correlator);
  }
  return result;
}

Json mean_spectrum(const std::vector<Json>& results, int bins) {
  Json correlators = results.front().at("correlators");
  for (std::size_t k = 0; k < correlators.size(); ++k) {
    std::vector<Numbers> samples;
    samples.reserve(results.size());
    for (const Json& result : results) samples.push_back(result.at("correlators").at(k).at("real"));
    const auto put = [&](const char* key, const Jackknife& means) {
      std::size_t first = 0;
      correlators[k].erase(key);
      put_means(correlators[k], key, means, first, means.values.size());
    };
    put("real", jackknife(samples, bins));
    if (correlators[k].contains("effective_mass"))
      put("effective_mass", jackknife(samples, bins, effective_masses));
  }
  return {{"correlators", correlators}};
}

Json condensates_of(Job& job, const Condensates& command) {
  Json result;
  const Deflation deflation = prepare(job, command, result);
  const auto links = job.read_su3<double>();
  std::vector<Condensate> values;
  result["seconds_condensate"] = seconds_of(job.exec, [&] {
    values = condensates(job.exec, links, command.quarks, command.options, deflation);
  });
  for (std::size_t i = 0; i < values.size(); ++i) {
    result["masses"].push_back(command.quarks[i].mass);
    result["condensate"].push_back(values[i].value);
    result["error"].push_back(values[i].error);
  }
  return result;
}

Json mean_condensates(const std::vector<Json>& results, int bins) {
  std::vector<Numbers> samples;
  samples.reserve(results.size());
  for (const Json& result : results) samples.push_back(result.at("condensate"));
  const auto [values, errors] = jackknife(samples, bins);
  const Json& first = results.front();
  return {{"masses", first.at("masses")},
          {"condensate", values},
          {"error", results.size() == 1 ? first.at("error") : Json(errors)}};
}

}  // namespace

Report run(const Spectrum& spectrum, const CommonOptions& common) {
  const SpectrumOptions& options = spectrum.options;
  Json settings = settings_of(spectrum.quarks, options.tolerance);
  settings["source"] = to_string(options.source);
  settings["origins"] = options.origins;
  for (const Channel channel : options.channels) settings["channels"].push_back(to_string(channel));
  if (options.source == Source::corner_wall) settings["gauge-tolerance"] = options.gauge_tolerance;
  if (options.source == Source::random_wall)
    settings.update({{"vectors", options.vectors}, {"seed", options.seed}});
  const auto measure = [&](Job& job) { return spectrum_of(job, spectrum); };
  return run_campaign(spectrum.configurations,
                      {"spectrum", settings, measure, mean_spectrum, {}, spectrum.deflate.file},
                      common);
}

Report run(const Condensates& command, const CommonOptions& common) {
  Json settings = settings_of(command.quarks, command.options.tolerance);
  settings.update({{"vectors", command.options.vectors}, {"seed", command.options.seed}});
  const auto measure = [&](Job& job) { return condensates_of(job, command); };
  return run_campaign(command.configurations,
                      {"condensate", settings, measure, mean_condensates, {}, command.deflate.file},
                      common);
}

}  // namespace quarkos::cli
