#include <quarkos/measure/analysis.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>

#include <quarkos/base/require.hpp>

namespace quarkos {
namespace {

using Numbers = std::vector<double>;

struct Tangent {
  double value, slope;
};

/// Of the polynomial through the four points around the interval that ends at `end`.
Tangent tangent_at(const Numbers& xs, const Numbers& ys, std::ptrdiff_t end, double x) {
  const std::ptrdiff_t count = std::min<std::ptrdiff_t>(4, std::ssize(xs));
  const std::ptrdiff_t first = std::clamp<std::ptrdiff_t>(end - 2, 0, std::ssize(xs) - count);
  Tangent sum{0, 0};
  for (auto i = first; i < first + count; ++i) {
    Tangent term{ys[i], 0};
    for (auto j = first; j < first + count; ++j) {
      if (j == i) continue;
      const double factor = (x - xs[j]) / (xs[i] - xs[j]);
      term = {term.value * factor, term.slope * factor + term.value / (xs[i] - xs[j])};
    }
    sum = {sum.value + term.value, sum.slope + term.slope};
  }
  return sum;
}

/// Where `is_past` turns true between `low` and `high`.
template <class IsPast>
double bisect(double low, double high, const IsPast& is_past) {
  constexpr int halvings = 64;
  for (int i = 0; i < halvings; ++i) {
    const double middle = (low + high) / 2;
    (is_past(middle) ? high : low) = middle;
  }
  return high;
}

void require_curve(const char* call, const Numbers& xs, const Numbers& ys) {
  require(!xs.empty() && xs.size() == ys.size() &&
              std::ranges::adjacent_find(xs, std::greater_equal{}) == xs.end(),
          call, ": it needs a value at each of some rising points");
}

}  // namespace

Numbers interpolate(const Numbers& xs, const Numbers& ys, Numbers points) {
  require_curve("interpolate", xs, ys);
  for (double& x : points)
    x = tangent_at(xs, ys, std::ranges::lower_bound(xs, x) - xs.begin(), x).value;
  return points;
}

FlowScales flow_scales(const Numbers& t, const Numbers& energy) {
  require_curve("flow_scales", t, energy);
  constexpr double reference = 0.3;
  Numbers f(t.size());
  for (std::size_t i = 0; i < t.size(); ++i) f[i] = t[i] * t[i] * energy[i];
  const auto first_time = [&](bool of_slope) -> double {
    for (std::ptrdiff_t end = 1; end < std::ssize(t); ++end) {
      const auto is_past = [&](double time) {
        const Tangent here = tangent_at(t, f, end, time);
        return (of_slope ? time * here.slope : here.value) >= reference;
      };
      if (is_past(t[end])) return bisect(t[end - 1], t[end], is_past);
    }
    return NAN;
  };
  return {first_time(false), std::sqrt(first_time(true))};
}

Numbers effective_masses(const Numbers& correlator) {
  constexpr double heaviest = 50;
  const std::size_t period = correlator.size();
  const auto folded = [&](std::size_t t) {
    return correlator[t] + correlator[(period - t) % period];
  };
  Numbers masses;
  for (std::size_t t = 0; t < period / 2; ++t) {
    const double ratio = folded(t) / folded(t + 1);
    const auto way = static_cast<double>(period - 2 * t);
    const auto is_past = [&](double m) {
      return std::exp(m) * (1 + std::exp(-m * way)) / (1 + std::exp(-m * (way - 2))) >= ratio;
    };
    masses.push_back(ratio >= 1 && is_past(heaviest) ? bisect(0, heaviest, is_past) : NAN);
  }
  return masses;
}

Jackknife jackknife(const std::vector<Numbers>& samples, int bins,
                    const std::function<Numbers(const Numbers&)>& derive) {
  const auto count = std::ssize(samples);
  require(1 <= bins && bins <= count, "jackknife: there are ", bins, " bins for ", count,
          " samples, but each bin needs one");
  Numbers total(samples.front().size());
  for (const Numbers& sample : samples) {
    require(sample.size() == total.size(), "jackknife: the samples differ in length");
    std::ranges::transform(total, sample, total.begin(), std::plus{});
  }
  const auto without = [&](std::ptrdiff_t from, std::ptrdiff_t to) {
    Numbers mean = total;
    for (auto i = from; i < to; ++i)
      std::ranges::transform(mean, samples[i], mean.begin(), std::minus{});
    for (double& number : mean) number /= static_cast<double>(count - (to - from));
    return derive ? derive(mean) : mean;
  };

  Jackknife result{without(0, 0), {}};
  result.errors.assign(result.values.size(), NAN);
  if (bins == 1) return result;
  std::vector<Numbers> replicas(bins);
  for (int bin = 0; bin < bins; ++bin)
    replicas[bin] = without(bin * count / bins, (bin + 1) * count / bins);
  for (std::size_t i = 0; i < result.values.size(); ++i) {
    double mean = 0;
    for (const Numbers& replica : replicas) mean += replica.at(i) / bins;
    double squares = 0;
    for (const Numbers& replica : replicas) squares += (replica[i] - mean) * (replica[i] - mean);
    result.errors[i] = std::sqrt(squares * (bins - 1) / bins);
  }
  return result;
}

}  // namespace quarkos
