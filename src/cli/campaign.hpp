#pragma once

/// \file
/// One measurement on any number of configurations, with the results that earlier calls have kept.

#include <functional>

#include <quarkos/measure/analysis.hpp>

#include "job.hpp"
#include "kept_results.hpp"

namespace quarkos::cli {

using Numbers = std::vector<double>;

struct Measurement {
  /// The command's.
  std::string name;
  /// All that the results depend on, beside the links.
  Json settings;
  /// The keys of one configuration's report.
  std::function<Json(Job&)> measure;
  /// The keys of the report on many, from each one's.
  std::function<Json(const std::vector<Json>& results, int bins)> average;
  /// Files that `measure` writes and reads, which each need a single configuration.
  OptionalPath output = {};
  OptionalPath modes = {};
};

/// The report on many configurations names those that failed, under the key `failed`. Collective.
Report run_campaign(const Configurations& configurations, const Measurement& measurement,
                    const CommonOptions& common);

/// Sets `key` and `key_error` to the next `count` entries of a jackknife, and moves `first` on.
void put_means(Json& object, const std::string& key, const Jackknife& means, std::size_t& first,
               std::size_t count);

}  // namespace quarkos::cli
