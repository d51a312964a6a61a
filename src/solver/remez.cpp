#include "solver/remez.hpp"

#include <algorithm>
#include <complex>
#include <limits>
#include <numeric>
#include <random>
#include <utility>

namespace quarkos::remez {
namespace {

using Vector = std::vector<Real>;
using Positions = std::vector<double>;

constexpr Real epsilon = std::numeric_limits<Real>::epsilon();
/// What rounding adds to the relative error of a barycentric fit.
constexpr Real noise = 200 * epsilon;

Real dot(const Vector& a, const Vector& b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), Real{0});
}

/// a + b as it is rounded, and what the rounding lost.
std::pair<double, double> exact_sum(double a, double b) {
  const double sum = a + b;
  const double b_part = sum - a;
  return {sum, (a - (sum - b_part)) + (b - b_part)};
}

/// Takes from v its parts along the first `count` of the orthogonal vectors, and returns them.
Vector project_out(const std::vector<Vector>& orthogonal, std::size_t count, Vector& v) {
  Vector parts;
  for (std::size_t k = 0; k < count; ++k) {
    parts.push_back(dot(orthogonal[k], v) / dot(orthogonal[k], orthogonal[k]));
    for (std::size_t i = 0; i < v.size(); ++i) v[i] -= parts[k] * orthogonal[k][i];
  }
  return parts;
}

bool alternates(const Vector& v) {
  return std::adjacent_find(v.begin(), v.end(), [](Real a, Real b) { return !(a * b < 0); }) ==
         v.end();
}

struct Peak {
  double position;
  Real height;
};

/// The curve's local extremes, from a grid between the knots whose step is then halved about each.
std::vector<Peak> find_peaks(const Target& f, const std::function<Real(double)>& curve,
                             Positions knots, int steps_between_knots, int halvings) {
  const auto sample = [&](double position) {
    const Real height = curve(f.point(position));
    return Peak{position, std::isnan(height) ? std::numeric_limits<Real>::infinity() : height};
  };
  std::vector<Peak> grid{sample(0)};
  knots.push_back(1);
  for (const double knot : knots) {
    const double from = grid.back().position;
    if (knot <= from) continue;
    const int steps = steps_between_knots * (1 + static_cast<int>((knot - from) * f.span() / 2));
    for (int i = 1; i <= steps; ++i) grid.push_back(sample(std::lerp(from, knot, 1.0 * i / steps)));
  }
  std::vector<Peak> peaks;
  for (std::size_t i = 0; i < grid.size(); ++i) {
    Peak left = grid[i == 0 ? i : i - 1];
    Peak top = grid[i];
    Peak right = grid[std::min(i + 1, grid.size() - 1)];
    const auto above_top = [&](const Peak& other) {
      return top.height < 0 ? other.height < top.height : other.height > top.height;
    };
    if (above_top(left) || above_top(right)) continue;
    for (int halving = 0; halving < 2 * halvings; ++halving) {
      const bool left_is_wider = top.position - left.position > right.position - top.position;
      Peak& far = left_is_wider ? left : right;
      Peak& near = left_is_wider ? right : left;
      const Peak middle = sample((top.position + far.position) / 2);
      if (above_top(middle))
        near = std::exchange(top, middle);
      else
        far = middle;
    }
    peaks.push_back(top);
  }
  return peaks;
}

Real tallest(const std::vector<Peak>& peaks) {
  Real size = 0;
  for (const Peak& peak : peaks) size = std::max(size, std::abs(peak.height));
  return size;
}

/// Jacobi's rotations of pairs of rows. They leave the right singular vectors of the matrix, each
/// times its singular value.
void orthogonalize(std::vector<Vector>& rows) {
  bool rotated = true;
  for (int sweep = 0; rotated && sweep < 40; ++sweep) {
    rotated = false;
    // Longest first, which saves sweeps if the lengths differ widely.
    std::stable_sort(rows.begin(), rows.end(),
                     [](const Vector& a, const Vector& b) { return dot(a, a) > dot(b, b); });
    for (auto a = rows.begin(); a != rows.end(); ++a)
      for (auto b = a + 1; b != rows.end(); ++b) {
        const Real aa = dot(*a, *a);
        const Real bb = dot(*b, *b);
        const Real ab = dot(*a, *b);
        if (!(std::abs(ab) > 2 * epsilon * std::sqrt(aa * bb))) continue;
        const Real cot_2 = (bb - aa) / (2 * ab);
        const Real tan = 1 / (cot_2 + std::copysign(std::sqrt(1 + cot_2 * cot_2), cot_2));
        const Real cos = 1 / std::sqrt(1 + tan * tan);
        for (std::size_t k = 0; k < a->size(); ++k) {
          const Real first = (*a)[k];
          const Real second = (*b)[k];
          (*a)[k] = cos * (first - tan * second);
          (*b)[k] = cos * (second + tan * first);
        }
        rotated = true;
      }
  }
}

/// The fit p/q = f (1 ± λ) on the reference, if there is one whose q keeps its sign there.
///
/// With ω the polynomial that vanishes on the reference, Σ p u / ω′ = 0 for each u of q's degree.
/// In Lagrange's basis on the odd points t, and with the even points s, this reads
/// CᵀC z = z (1 + λ) / (1 − λ) for the Cauchy matrix C = scale(s) scale(t) / (s − t).
std::optional<Fit> level_on(const Target& f, const Positions& reference) {
  const std::size_t size = reference.size() / 2;
  std::vector<double> x;
  for (const double position : reference) x.push_back(f.point(position));
  Vector scale;
  for (std::size_t i = 0; i < x.size(); ++i) {
    Real square = i % 2 == 0 ? f(x[i]) : 1 / f(x[i]);
    for (std::size_t j = 0; j < x.size(); ++j) {
      const Real distance = std::abs(Real{x[i]} - x[j]);
      if (j != i) square *= (i + j) % 2 == 0 ? 1 / distance : distance;
    }
    if (!std::isnormal(square)) return std::nullopt;
    scale.push_back(std::sqrt(square));
  }
  std::vector<Vector> cauchy(size, Vector(size));
  for (std::size_t j = 0; j < size; ++j)
    for (std::size_t k = 0; k < size; ++k)
      cauchy[j][k] = scale[2 * j] * scale[2 * k + 1] / (Real{x[2 * j]} - x[2 * k + 1]);
  std::vector<Vector> singular = cauchy;
  orthogonalize(singular);

  // q keeps its sign if z and C z alternate. Of orthogonal vectors, at most one can.
  const auto z = std::find_if(singular.begin(), singular.end(), alternates);
  if (z == singular.end()) return std::nullopt;
  Vector image;
  for (const Vector& row : cauchy) image.push_back(dot(row, *z));
  if (!alternates(image) || image[0] * (*z)[0] > 0) return std::nullopt;

  const Real lambda = (dot(*z, *z) - 1) / (dot(*z, *z) + 1);
  Fit fit{{}, reference, std::abs(lambda)};
  for (std::size_t k = 0; k < size; ++k)
    fit.terms.push_back({x[2 * k + 1], scale[2 * k + 1] * (*z)[k], f(x[2 * k + 1]) * (1 + lambda)});
  return fit;
}

/// Peaks of alternating sign that reach the level, the tallest among them.
std::optional<Positions> next_reference(const Fit& fit, const std::vector<Peak>& peaks) {
  std::vector<Peak> kept;
  for (const Peak& peak : peaks) {
    if (std::abs(peak.height) < 0.99 * fit.level - noise) continue;
    if (kept.empty() || (kept.back().height < 0) != (peak.height < 0))
      kept.push_back(peak);
    else if (std::abs(peak.height) > std::abs(kept.back().height))
      kept.back() = peak;
  }
  if (kept.size() < fit.reference.size()) return std::nullopt;
  while (kept.size() > fit.reference.size())
    kept.erase(std::abs(kept.front().height) < std::abs(kept.back().height) ? kept.begin()
                                                                            : kept.end() - 1);
  Positions reference;
  for (const Peak& peak : kept) reference.push_back(peak.position);
  return reference;
}

/// Exchanges references until the fit's excess is within `tolerance` or its level stops rising, and
/// returns the best fit on the way.
Fit converge(const Target& f, Fit fit, Real tolerance) {
  Fit best = fit;
  for (int step = 0, setbacks = 0; step < 30; ++step) {
    const auto peaks = find_peaks(
        f, [&](double x) { return fit(x) / f(x) - 1; }, fit.reference, 4, 5);
    fit.excess = (tallest(peaks) - fit.level - noise) / std::abs(fit.level * (1 - fit.level));
    if (fit.excess < best.excess) best = fit;
    auto reference = next_reference(fit, peaks);
    if (best.excess <= tolerance || !reference) break;
    // A long move can put a pole into the range: then go part of the way.
    std::optional<Fit> next;
    for (int halving = 0; halving < 4 && !(next = level_on(f, *reference)); ++halving)
      for (std::size_t i = 0; i < reference->size(); ++i)
        (*reference)[i] = ((*reference)[i] + fit.reference[i]) / 2;
    if (!next || (next->level <= fit.level && ++setbacks == 3)) break;
    fit = std::move(*next);
  }
  return best;
}

/// `size` positions with the same distribution as the given ones.
Positions spread(const Positions& positions, std::size_t size) {
  Positions result;
  for (std::size_t i = 0; i < size; ++i) {
    const double index = 1.0 * i * (positions.size() - 1) / (size - 1);
    const std::size_t below = std::min(static_cast<std::size_t>(index), positions.size() - 2);
    result.push_back(std::lerp(positions[below], positions[below + 1], index - below));
  }
  return result;
}

/// Adds the `end` 0 or 1, or if that is taken a position between it and its neighbour.
void add_near_end(Positions& positions, double end, double closeness) {
  const bool taken = end == positions.front() || end == positions.back();
  const double neighbour = positions[end == 0 ? 1 : positions.size() - 2];
  positions.push_back(taken ? std::lerp(end, neighbour, closeness) : end);
  std::sort(positions.begin(), positions.end());
}

/// First references of `size` positions, from that of a lower order, the likeliest first.
std::vector<Positions> starts(const Positions& lower, std::size_t size) {
  std::vector<Positions> result{spread(lower, size)};
  // A new pole that comes with a zero, and near the range, adds two swings only at the ends.
  if (size > lower.size())
    for (const double closeness : {0.3, 0.1, 0.01})
      for (const int added_below : {1, 2, 0}) {
        Positions& start = result.emplace_back(spread(lower, size - 2));
        for (int added = 0; added < 2; ++added)
          add_near_end(start, added < added_below ? 0 : 1, closeness);
      }
  // Low orders say little about each other if f has a turning point, and are cheap to try often.
  std::minstd_rand random;
  for (std::size_t start = 0; start < 2000 / (size * size); ++start) {
    Positions& positions = result.emplace_back(start % 2 == 0 ? Positions{} : lower);
    while (positions.size() < size) positions.push_back(1.0 * random() / std::minstd_rand::modulus);
    std::sort(positions.begin(), positions.end());
  }
  return result;
}

}  // namespace

Target::Target(std::vector<Factor> factors, FitRange range)
    : factors_(std::move(factors)),
      range_(range),
      gap_(factors_.empty() ? range.highest : range.lowest + factors_.front().shift),
      span_(std::log1p((range.highest - range.lowest) / gap_)) {}

Real Target::log(double x) const {
  Real sum = 0;
  for (const auto& [shift, power] : factors_) sum += power * std::log(x + shift);
  return sum;
}

double Target::point(double position) const {
  if (position >= 1) return range_.highest;
  return std::min(range_.lowest + gap_ * std::expm1(position * span_), range_.highest);
}

Real largest_size(const Target& f, const std::function<Real(double)>& curve,
                  const Positions& knots) {
  return tallest(find_peaks(f, curve, knots, 16, 12));
}

Real Fit::operator()(double x) const {
  Real numerator = 0;
  Real denominator = 0;
  for (const Term& term : terms) {
    if (x == term.node) return term.value;
    const Real share = term.weight / (x - term.node);
    numerator += share * term.value;
    denominator += share;
  }
  return numerator / denominator;
}

bool raise_order(const Target& f, std::vector<Fit>& fits, int highest_order) {
  if (!fits.empty() && fits.back().level < double_rounding) return false;
  const Positions lower = fits.empty() ? Positions{0, 1} : fits.back().reference;
  const int next = static_cast<int>(fits.empty() ? 0 : lower.size() / 2);
  // With powers of both signs an order can be nearly degenerate, and the next one easy again.
  for (int order = next; order <= std::min(next + 2, highest_order); ++order)
    for (const Positions& start : starts(lower, 2 * order + 2)) {
      const auto levelled = level_on(f, start);
      if (!levelled) continue;
      // A rough fit will do as a start for the next order, or where rounding blurs the peaks. But
      // a nearly degenerate one can stall there, so the last order has to prove itself.
      const bool last_order = order == highest_order && !fits.empty() && fits.back().level > 1e-13;
      const Real tolerance = last_order ? 0.01 : 0.5;
      if (Fit fit = converge(f, *levelled, tolerance); fit.excess <= tolerance) {
        fits.push_back(std::move(fit));
        return true;
      }
    }
  return false;
}

Fit polish(const Target& f, const Fit& fit) { return converge(f, fit, 1e-4); }

// Aberth's iteration on q = Π (x − node) Σ weight / (x − node).
std::optional<std::vector<double>> real_poles(const Target& f, const Fit& fit) {
  using Complex = std::complex<Real>;
  const auto inverse = [](Complex z) { return std::conj(z) / std::norm(z); };
  const auto [lowest, highest] = f.range();
  std::vector<Complex> roots(fit.order());
  // Most poles lie near the nodes' mirror images. A start off the axis finds complex ones too.
  for (int k = 0; k < fit.order(); ++k)
    roots[k] = Real{lowest} - (fit.terms[k].node - lowest + f.gap()) * Complex(1, 0.25);
  bool moving = true;
  for (int sweep = 0; moving && sweep < 200; ++sweep) {
    moving = false;
    for (Complex& root : roots) {
      Complex sum;
      Complex slope;
      Complex repulsion;
      Real rounding = 0;
      for (const Fit::Term& term : fit.terms) {
        const Complex closeness = inverse(root - term.node);
        sum += term.weight * closeness;
        slope -= term.weight * closeness * closeness;
        repulsion += closeness;
        rounding += noise * std::abs(term.weight) * std::sqrt(std::norm(closeness));
      }
      for (const Complex& other : roots)
        if (&other != &root) repulsion -= inverse(root - other);
      root -= sum * inverse(slope + sum * repulsion);
      moving = moving || std::abs(sum) > rounding;
    }
  }
  std::vector<double> poles;
  for (const Complex& root : roots) {
    // A root is real if no other is nearer to its mirror image than itself.
    for (const Complex& other : roots)
      if (std::norm(std::conj(root) - other) < std::norm(std::conj(root) - root))
        return std::nullopt;
    const auto x = static_cast<double>(root.real());
    if (!(x < lowest || x > highest)) return std::nullopt;
    poles.push_back(-x);
  }
  std::sort(poles.begin(), poles.end());
  return poles;
}

Real evaluate(const Rational& r, double x) {
  double sum = r.constant;
  double lost = 0;
  for (std::size_t k = 0; k < r.poles.size(); ++k) {
    const auto [base, lost_in_base] = exact_sum(x, r.poles[k]);
    const double term = r.residues[k] / base;
    const auto [next, lost_in_sum] = exact_sum(sum, term);
    lost += lost_in_sum + (std::fma(-term, base, r.residues[k]) - term * lost_in_base) / base;
    sum = next;
  }
  return Real{sum} + lost;
}

// Least squares on the reference, by Gram and Schmidt.
Rational partial_fractions(const Target& f, const Fit& fit, const std::vector<double>& poles) {
  const std::size_t order = poles.size();
  std::vector<Vector> columns(order + 1);
  for (const double position : fit.reference) {
    const double x = f.point(position);
    const Real weight = 1 / f(x);
    for (std::size_t k = 0; k < order; ++k) columns[k].push_back(weight / (Real{x} + poles[k]));
    columns[order].push_back(weight);
  }
  std::vector<Vector> triangle(order + 1);
  for (std::size_t k = 0; k <= order; ++k) triangle[k] = project_out(columns, k, columns[k]);

  // The terms cancel if f rises steeply. So later passes solve for what the first has left, and
  // each unknown is rounded before the next is found, which then makes up for that rounding.
  Rational r{0, std::vector<double>(order), poles};
  for (int pass = 0; pass < 3; ++pass) {
    Vector misfit;
    for (const double position : fit.reference) {
      const double x = f.point(position);
      misfit.push_back((fit(x) - evaluate(r, x)) / f(x));
    }
    Vector change = project_out(columns, order + 1, misfit);
    for (std::size_t k = order + 1; k-- > 0;) {
      double& unknown = k == order ? r.constant : r.residues[k];
      const Real before = std::exchange(unknown, static_cast<double>(unknown + change[k]));
      for (std::size_t j = 0; j < k; ++j) change[j] -= triangle[k][j] * (unknown - before);
    }
  }
  return r;
}

}  // namespace quarkos::remez
