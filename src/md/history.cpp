#include <quarkos/md/history.hpp>

#include <cmath>
#include <numeric>

#include "io/json_values.hpp"
#include "md/history_lines.hpp"

namespace quarkos {
namespace detail {
namespace {

template <class T>
void take(const Json& object, const char* key, T& value) {
  require(object.contains(key), "it has no ", key);
  if constexpr (std::is_floating_point_v<T>) {
    value = object[key].is_null() ? NAN : value_of<T>(object[key]);
  } else {
    value = value_of<T>(object[key]);
  }
}

TrajectoryRecord record_of(const Json& line) {
  TrajectoryRecord record;
  take(line, "trajectory", record.trajectory);
  take(line, "delta_h", record.delta_h);
  take(line, "accepted", record.accepted);
  take(line, "plaquette", record.plaquette);
  take(line, "seconds", record.seconds);
  take(line, "warmup", record.warmup);
  take(line, "steps", record.steps);
  take(line, "determinant_iterations", record.iterations);
  require(record.steps >= 1 && line.contains("forces"), "it has no steps or no forces");
  take(line["forces"], "gauge", record.gauge_force);
  take(line["forces"], "quarks", record.quark_force);
  if (line.contains("determinant_forces"))
    take(line, "determinant_forces", record.determinant_forces);
  return record;
}

}  // namespace

std::string history_line(const TrajectoryRecord& record) {
  Json line{{"trajectory", record.trajectory},
            {"delta_h", record.delta_h},
            {"accepted", record.accepted},
            {"plaquette", record.plaquette},
            {"seconds", record.seconds},
            {"warmup", record.warmup},
            {"steps", record.steps},
            {"iterations",
             std::accumulate(record.iterations.begin(), record.iterations.end(), std::int64_t{0})},
            {"determinant_iterations", record.iterations},
            {"forces", {{"gauge", record.gauge_force}, {"quarks", record.quark_force}}}};
  if (!record.determinant_forces.empty()) line["determinant_forces"] = record.determinant_forces;
  return text_of(line) + '\n';
}

std::vector<TrajectoryRecord> take_history(std::string_view& text, int count) {
  std::vector<TrajectoryRecord> history;
  while (std::ssize(history) < count) {
    const auto number = std::ssize(history) + 1;
    const std::size_t end = text.find('\n');
    require(end != std::string_view::npos, "it has ", number - 1,
            " lines, but the checkpoint is at trajectory ", count);
    try {
      history.push_back(record_of(parse_object(text.substr(0, end))));
      require(history.back().trajectory == number, "it is trajectory ", history.back().trajectory);
    } catch (const Error& error) {
      fail("line ", number, " is damaged: ", error.what());
    }
    text.remove_prefix(end + 1);
  }
  return history;
}

}  // namespace detail

EnsembleSummary summarize(std::span<const TrajectoryRecord> history) {
  std::vector<double> accepted;
  std::vector<double> plaquettes;
  std::vector<double> factors;
  std::vector<double> seconds;
  for (const TrajectoryRecord& record : history) {
    if (record.warmup) continue;
    accepted.push_back(record.accepted ? 1 : 0);
    plaquettes.push_back(record.plaquette);
    factors.push_back(std::isnan(record.delta_h) ? 0 : std::exp(-record.delta_h));
    seconds.push_back(record.seconds);
  }
  return {static_cast<int>(accepted.size()), estimate_mean(accepted), estimate_mean(plaquettes),
          estimate_mean(factors), estimate_mean(seconds)};
}

}  // namespace quarkos
