// The options of a run as text, from one table of their names.

#include <quarkos/md/ensemble_options.hpp>

#include <algorithm>
#include <set>
#include <type_traits>
#include <utility>

#include "io/json_values.hpp"
#include "md/option_table.hpp"

namespace quarkos {
namespace detail {
namespace {

enum class OptionRole { action, chain, changeable, may_fall };

template <class Visit>
void for_each_option(const Visit& visit) {
  using O = EnsembleOptions;
  visit("lattice", &O::lattice, OptionRole::chain);
  visit("start", &O::start, OptionRole::chain);
  visit("beta", &O::beta, OptionRole::action);
  visit("gauge-action", &O::gauge_action, OptionRole::action);
  visit("u0", &O::u0, OptionRole::action);
  visit("masses", &O::masses, OptionRole::action);
  visit("flavors", &O::flavors, OptionRole::action);
  visit("naik-epsilons", &O::naik_epsilons, OptionRole::action);
  visit("seed", &O::seed, OptionRole::chain);
  visit("warmup", &O::warmup, OptionRole::chain);
  visit("trajectories", &O::trajectories, OptionRole::changeable);
  visit("save-every", &O::save_every, OptionRole::changeable);
  visit("save-format", &O::save_format, OptionRole::changeable);
  visit("forces-every", &O::forces_every, OptionRole::changeable);
  visit("length", &O::length, OptionRole::chain);
  visit("steps", &O::steps, OptionRole::changeable);
  visit("acceptance", &O::acceptance, OptionRole::chain);
  visit("integrator", &O::integrator, OptionRole::chain);
  visit("gauge-steps", &O::gauge_steps, OptionRole::chain);
  visit("regulator-mass", &O::regulator_mass, OptionRole::chain);
  visit("hasenbusch-masses", &O::hasenbusch_masses, OptionRole::chain);
  visit("roots", &O::roots, OptionRole::chain);
  visit("force-precision", &O::force_precision, OptionRole::changeable);
  visit("force-tolerance", &O::force_tolerance, OptionRole::changeable);
  visit("force-fit-error", &O::force_fit_error, OptionRole::changeable);
  visit("action-tolerance", &O::action_tolerance, OptionRole::may_fall);
  visit("action-fit-error", &O::action_fit_error, OptionRole::may_fall);
  visit("spectrum-bound", &O::spectrum_bound, OptionRole::changeable);
  visit("max-iterations", &O::max_iterations, OptionRole::changeable);
}

template <class T>
bool is_set(const T& option) {
  return option != T{};
}

constexpr auto choices(GaugeLoops /*any*/) { return all_gauge_actions; }
constexpr auto choices(ForcePrecision /*any*/) { return all_force_precisions; }
constexpr auto choices(FileFormat /*any*/) { return save_formats; }
constexpr auto choices(Scheme /*any*/) { return all_schemes; }

using Epsilons = std::vector<std::optional<double>>;
constexpr const char* series_word = "auto";

Json json_of(const Epsilons& epsilons) {
  Json list = Json::array();
  for (const auto& epsilon : epsilons) list.push_back(epsilon ? Json(*epsilon) : Json(series_word));
  return list;
}

template <class T>
Json json_of(const T& value) {
  if constexpr (std::is_enum_v<T>) {
    return to_string(value);
  } else if constexpr (requires { value.has_value(); }) {
    return json_of(*value);
  } else {
    return value;
  }
}

void take(const Json& json, Epsilons& epsilons) {
  for (const Json& entry : json.is_array() ? json : Json::array({json}))
    epsilons.push_back(entry == series_word ? from_series : std::optional(value_of<double>(entry)));
}

template <class T>
void take(const Json& json, T& value) {
  if constexpr (std::is_enum_v<T>) {
    std::string names;
    for (const T choice : choices(T{})) {
      value = choice;
      if (json == to_string(choice)) return;
      names += concatenate(names.empty() ? "" : ", ", to_string(choice));
    }
    fail(text_of(json), " is none of ", names);
  } else if constexpr (requires { value.has_value(); }) {
    take(json, value.emplace());
  } else {
    value = value_of<T>(json);
  }
}

template <class T>
std::string shown(const T& option) {
  return is_set(option) ? text_of(json_of(option)) : "unset";
}

}  // namespace

std::vector<std::string> refused_changes(const EnsembleOptions& run, const EnsembleOptions& given) {
  std::vector<std::string> changes;
  for_each_option([&](const char* name, auto member, OptionRole role) {
    if (role == OptionRole::changeable || !is_set(given.*member)) return;
    if (role == OptionRole::may_fall && given.*member < run.*member) return;
    // As texts, since a path that is not UTF-8 is kept so.
    if (given.*member == run.*member || shown(given.*member) == shown(run.*member)) return;
    changes.push_back(
        concatenate(name, " is ", shown(run.*member), ", not ", shown(given.*member)));
  });
  return changes;
}

std::vector<std::pair<std::string, std::string>> action_options(const EnsembleOptions& options) {
  std::vector<std::pair<std::string, std::string>> entries;
  for_each_option([&](const char* name, auto member, OptionRole role) {
    if (role != OptionRole::action || !is_set(options.*member)) return;
    std::string value = shown(options.*member);
    std::erase_if(value, [](char c) { return c == '"' || c == '[' || c == ']'; });
    entries.emplace_back(name, value);
  });
  return entries;
}

}  // namespace detail

const char* to_string(GaugeLoops action) {
  return std::array{"wilson", "symanzik-tree", "symanzik-1loop"}.at(static_cast<int>(action));
}

const char* to_string(ForcePrecision precision) {
  return precision == ForcePrecision::float32 ? "single" : "double";
}

std::string options_text(const EnsembleOptions& options) {
  std::string lines;
  detail::for_each_option([&](const char* name, auto member, detail::OptionRole /*role*/) {
    if (!detail::is_set(options.*member)) return;
    lines += detail::concatenate(lines.empty() ? "" : ",", "\n  \"", name,
                                 "\": ", detail::shown(options.*member));
  });
  return '{' + lines + "\n}\n";
}

EnsembleOptions parse_options(std::string_view text) {
  detail::Json unread = detail::parse_object(text);
  EnsembleOptions options;
  detail::for_each_option([&](const char* name, auto member, detail::OptionRole /*role*/) {
    if (!unread.contains(name)) return;
    try {
      detail::take(unread[name], options.*member);
    } catch (const Error& error) {
      detail::fail(name, ": ", error.what());
    }
    unread.erase(name);
  });
  if (!unread.empty()) detail::fail("there is no option ", detail::text_of(unread.begin().key()));
  return options;
}

EnsembleOptions overridden(EnsembleOptions base, const EnsembleOptions& changes) {
  for (std::size_t i = 0; i < changes.masses.size() && changes.naik_epsilons.empty(); ++i) {
    if (i >= std::min(base.masses.size(), base.naik_epsilons.size())) break;
    detail::require(changes.masses[i] == base.masses[i] || base.naik_epsilons[i].value_or(0) == 0,
                    "the mass ", changes.masses[i], " would keep the Naik epsilon of ",
                    base.masses[i], "; give naik-epsilons too");
  }
  detail::for_each_option([&](const char* /*name*/, auto member, detail::OptionRole /*role*/) {
    if (detail::is_set(changes.*member)) base.*member = changes.*member;
  });
  return base;
}

}  // namespace quarkos
