#include "momenta.hpp"

#include <quarkos/field/reduce.hpp>

namespace quarkos::milc {
namespace {

struct Residence {
  int precision = 0;  ///< 0 while the momenta are the caller's
};

}  // namespace

bool momenta_are_resident(int precision) {
  const int resident = session().kept<Residence>().precision;
  require(resident == 0 || resident == precision, "the precision is ", precision,
          " but qudaMomLoad gave momenta of precision ", resident);
  return resident != 0;
}

}  // namespace quarkos::milc

using namespace quarkos;
using namespace quarkos::milc;

void qudaMomLoad(int precision, QudaMILCSiteArg_t* sites) {
  serve(__func__, precision, [&](auto real) {
    load(momentum_field<decltype(real)>(), momenta_in(precision, sites));
    session().kept<Residence>().precision = precision;
  });
}

void qudaMomSave(int precision, QudaMILCSiteArg_t* sites) {
  serve(__func__, precision, [&](auto real) {
    if (!momenta_are_resident(precision)) return;  // the sites have them already
    store(momenta_in(precision, sites), momentum_field<decltype(real)>());
    session().kept<Residence>().precision = 0;
  });
}

double qudaMomAction(int precision, QudaMILCSiteArg_t* sites) {
  double action = 0;
  serve(__func__, precision, [&](auto real) {
    const auto& momenta = current_momenta<decltype(real)>(precision, sites);
    // MILC takes off the mean of 1/2 for each of a link's 8 generators.
    const double links = 4 * static_cast<double>(session().lattice.volume());
    action = norm2(session().exec, momenta) / 2 - 4 * links;
  });
  return action;
}
