#pragma once

namespace quarkos {

/// The weight of a single path of each kind, for links that contain the staggered phases. Below,
/// ν, ρ and τ run over both senses of the axes, and the axes of μ, ν, ρ and τ all differ.
struct PathWeights {
  double one_link = 0;    ///< μ
  double naik = 0;        ///< μ μ μ: the long link, which is no part of the fat link
  double three_link = 0;  ///< ν μ −ν
  double five_link = 0;   ///< ν ρ μ −ρ −ν
  double seven_link = 0;  ///< ν ρ τ μ −τ −ρ −ν
  double lepage = 0;      ///< ν ν μ −ν −ν

  /// HISQ's smearing before the projection to U(3).
  static constexpr PathWeights hisq_level1() {
    return {1.0 / 8, 0, -1.0 / 16, 1.0 / 64, -1.0 / 384, 0};
  }

  /// HISQ's smearing after it.
  static constexpr PathWeights hisq_level2(double naik_epsilon = 0) {
    return {
        1 + naik_epsilon / 8, -(1 + naik_epsilon) / 24, -1.0 / 16, 1.0 / 64, -1.0 / 384, -1.0 / 8};
  }
};

namespace detail {
void check(const char* call, const PathWeights& weights);
}  // namespace detail

}  // namespace quarkos
