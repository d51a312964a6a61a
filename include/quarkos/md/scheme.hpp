#pragma once

#include <array>

namespace quarkos {

/// How a step of size h alternates kicks, which add the forces, with drifts of the links. All
/// schemes are reversible and keep the volume of phase space.
enum class Scheme {
  leapfrog,  ///< kick h/2, drift h, kick h/2
  omelyan,   ///< kick λh, drift h/2, kick (1 − 2λ)h, drift h/2, kick λh, with λ = 0.19318…
  /// The same with λ = 1/6, and the middle force taken at exp(h² P / 24) U. Of fourth order.
  force_gradient,
  /// MILC's 3G1F. It also kicks with the next scale's terms, three times for each of its own kicks.
  /// Its steps come in pairs, and that scale keeps the default steps and scheme.
  three_g_one_f,
};

inline constexpr std::array all_schemes{Scheme::leapfrog, Scheme::omelyan, Scheme::force_gradient,
                                        Scheme::three_g_one_f};

/// "leapfrog", "omelyan", "force-gradient" or "3g1f".
const char* to_string(Scheme scheme);

}  // namespace quarkos
