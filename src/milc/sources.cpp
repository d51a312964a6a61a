// Shifts, spin-taste operators, smearing and contractions. They work in double for any array.

#include <quarkos/measure/operators.hpp>

#include "arrays.hpp"

namespace quarkos::milc {
namespace {

VectorField<double> loaded(int number, const Input& array) {
  auto field = spare_vector<double>(Parity::both, number);
  load(field, array);
  return field;
}

/// With whatever phases they have, as these kernels only multiply by them.
LinkField<double> loaded_links(int precision, const void* links) {
  auto field = gauge_field<double>(false);
  load(field, {"links", precision, links});
  return field;
}

Wave wave_of(int symmetry) {
  require(QUDA_FFT_SYMM_ODD <= symmetry && symmetry <= QUDA_FFT_SYMM_EO, "an fft_type is ",
          symmetry, " but must be from 1 to 3");
  return std::array<Wave, 3>{Wave::i_sine, Wave::cosine,
                             Wave::exponential}[symmetry - QUDA_FFT_SYMM_ODD];
}

}  // namespace
}  // namespace quarkos::milc

using namespace quarkos;
using namespace quarkos::milc;

void qudaShift(int precision, int /*working_precision*/, const void* links, const void* in,
               void* out, int axis, int sense, int /*refresh*/) {
  serve(__func__, precision, [&](auto /*stored*/) {
    require(1 <= sense && sense <= 3, "the sense is ", sense, " but must be from 1 to 3");
    const auto result = spare_vector<double>(Parity::both, 1);
    transport(session().exec, result, loaded(0, {"in", precision, in}),
              loaded_links(precision, links), static_cast<Axis>(axis),
              std::array<Sense, 3>{Sense::forwards, Sense::backwards, Sense::both}[sense - 1]);
    store({"out", precision, out}, result);
  });
}

void qudaSpinTasteAbout(const int origin[4], int precision, int /*working_precision*/,
                        const void* links, const void* in, void* out, int spin, int taste,
                        int /*refresh*/) {
  serve("qudaSpinTaste", precision, [&](auto /*stored*/) {
    Coords site{};
    for (int mu = 0; mu < 4; ++mu) site[mu] = not_null(origin, "origin")[mu];
    const auto result = spare_vector<double>(Parity::both, 1);
    apply_spin_taste(session().exec, result, loaded(0, {"in", precision, in}),
                     spin == taste ? gauge_field<double>(false) : loaded_links(precision, links),
                     {spin, taste}, site);
    store({"out", precision, out}, result);
  });
}

void qudaSpinTaste(int precision, int working_precision, const void* links, const void* in,
                   void* out, int spin, int taste, int refresh) {
  const int origin[4] = {};
  qudaSpinTasteAbout(origin, precision, working_precision, links, in, out, spin, taste, refresh);
}

void qudaTwoLinkGaussianSmear(int precision, int /*working_precision*/, void* links, void* vector,
                              QudaTwoLinkQuarkSmearArgs_t args) {
  serve(__func__, precision, [&](auto /*stored*/) {
    require(args.laplaceDim == 3, "laplaceDim is ", args.laplaceDim, " but must be 3");
    const auto field = loaded(0, {"the vector", precision, vector});
    gaussian_smear(
        session().exec, field, loaded_links(precision, links),
        {args.width, args.n_steps, args.t0 == -1 ? std::nullopt : std::optional(args.t0)});
    store({"the vector", precision, vector}, field);
  });
}

void qudaFreeTwoLink() {}

void qudaContractFT(int precision, QudaContractArgs_t* args, void* a, void* b, double* sums) {
  serve(__func__, precision, [&](auto /*stored*/) {
    const int count = not_null(args, "args")->n_mom;
    const auto first = loaded(0, {"a", precision, a});
    const auto second = loaded(1, {"b", precision, b});
    double* next = not_null(sums, "sums");
    for (int k = 0; k < count; ++k) {
      const int* periods = not_null(args->mom_modes, "mom_modes") + 4 * k;
      const QudaFFTSymmType* types = not_null(args->fft_type, "fft_type") + 4 * k;
      require(periods[3] == 0 && wave_of(types[3]) != Wave::i_sine, "a wave along t is not served");
      PlaneWave wave;
      for (int axis = 0; axis < 3; ++axis) {
        wave.periods[axis] = periods[axis];
        wave.waves[axis] = wave_of(types[axis]);
        wave.origin[axis] = not_null(args->source_position, "source_position")[axis];
      }
      for (const std::complex<double> sum : contract(session().exec, first, second, wave)) {
        *next++ += sum.real();
        *next++ += sum.imag();
      }
    }
  });
}
