#include <quarkos/hisq/weights.hpp>

#include <cmath>

#include <quarkos/base/error.hpp>

namespace quarkos::detail {

void check(const char* call, const PathWeights& weights) {
  for (const double weight : {weights.one_link, weights.naik, weights.three_link, weights.five_link,
                              weights.seven_link, weights.lepage}) {
    require(std::isfinite(weight), call, ": a path weight is ", weight, " but must be finite");
  }
}

}  // namespace quarkos::detail
