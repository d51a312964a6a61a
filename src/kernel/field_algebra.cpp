#include <quarkos/kernel/field_algebra.hpp>

namespace quarkos::detail {

void require_addable(const char* call, const FieldBase& out, const FieldBase& in) {
  require_same_components(call, out, in);
  require(out.parity_5d() == in.parity_5d(), call,
          ": the fields hold other sites of the five-dimensional checkerboard");
  require(out.conventions() == LinkConventions{} || out.conventions() == in.conventions(), call,
          ": the output declares conventions that an input does not have");
}

}  // namespace quarkos::detail
