#include "low_modes.hpp"

#include <quarkos/base/require.hpp>
#include <quarkos/solver/eigensolver.hpp>

#include "components.hpp"
#include "operators.hpp"
#include "program.hpp"

namespace quarkos::milc {
namespace {

struct KeptModes {
  std::optional<SingleModes> even, odd;

  std::optional<SingleModes>& on(Parity parity) { return parity == Parity::odd ? odd : even; }
};

/// The fat links between the two calls of loadGaugeQuda.
struct FirstLinks {
  const void* fat = nullptr;
};

KeptModes& kept() { return session().kept<KeptModes>(); }

void forget() {
  session().exec.fence();
  kept() = {};
}

SingleModes keep(const Modes<VectorField<double>>& modes) {
  return *(kept().on(modes.vectors.parity()) = in_single(session().exec, modes));
}

Modes<VectorField<double>> find(Parity parity, const EigenOptions& options) {
  forget();
  const double start = MPI_Wtime();
  auto& sloppy = dslash<double, Half>();
  auto modes = lowest_modes(dslash<double>(), sloppy, parity, options);
  session().say(QUDA_SUMMARIZE,
                concatenate("found ", options.count, " modes in ", MPI_Wtime() - start,
                            " s, with eigenvalues from ", modes.eigenvalues.front(), " to ",
                            modes.eigenvalues.back()));
  return modes;
}

void refuse_files(const QudaEigensolverArgs_t& args) {
  if (holds_eigenvectors()) return;
  require(
      args.vec_infile[0] == '\0' && args.vec_outfile[0] == '\0',
      "QUDA's files of eigenvectors are not served; give fresh_ks_eigen and forget_ks_eigen, or "
      "build MILC without WANT_FN_CG_GPU");
}

int precision_from(QudaPrecision precision) {
  require(precision == QUDA_SINGLE_PRECISION || precision == QUDA_DOUBLE_PRECISION,
          "cpu_prec must be QUDA_SINGLE_PRECISION or QUDA_DOUBLE_PRECISION");
  return precision == QUDA_SINGLE_PRECISION ? 1 : 2;
}

}  // namespace

std::optional<SingleModes> modes_at_hand(Parity parity, int count) {
  const auto serves = [&](const std::optional<SingleModes>& modes) {
    return modes && modes->vectors.components() >= count && solver<double, double>().fit(*modes);
  };
  if (serves(kept().on(parity))) return kept().on(parity);
  const std::optional<SingleModes>& other = kept().on(opposite(parity));
  return serves(other) ? std::optional(keep(on_other_parity(dslash<double>(), *other)))
                       : std::nullopt;
}

std::optional<SingleModes> modes_for(Parity parity, const QudaEigensolverArgs_t& args,
                                     double mass) {
  if (args.n_ev_deflate == 0) return std::nullopt;
  refuse_files(args);
  if (auto modes = modes_at_hand(parity, args.n_ev_deflate)) return modes;
  const auto& others = kept().even ? kept().even : kept().odd;
  if (others && others->vectors.components() >= args.n_ev_deflate &&
      4 * mass * mass > others->eigenvalues.back())
    return std::nullopt;
  return keep(find(parity, {args.n_ev_deflate, std::max(args.tol, deflation_tolerance)}));
}

}  // namespace quarkos::milc

using namespace quarkos;
using namespace quarkos::milc;

void qudaLoadDeflationSpace(int precision, int /*working_precision*/, const void* fat,
                            const void* lng, double /*mass*/, QudaInvertArgs_t args,
                            QudaEigensolverArgs_t modes, void** vectors, QudaMilcEigLoad origin) {
  serve(__func__, precision, [&](auto /*stored*/) {
    announce_links(precision, fat, lng);
    const Parity parity = parity_from(args);
    modes.n_ev_deflate = modes.n_conv;
    if (origin != QUDA_MILC_EIG_LOAD) {
      modes_for(parity, modes, /*mass=*/0);
      return;
    }
    forget();
    const VectorField<double> given(session().exec, session().lattice,
                                    {.parity = parity, .components = modes.n_conv});
    load_components(given, "an eigenvector", precision, not_null(vectors, "vectors"));
    keep(modes_spanned_by(dslash<double>(), given));
  });
}

void qudaCleanUpDeflationSpace() {
  guarded(__func__, [] {
    if (is_running()) forget();
  });
}

QudaGaugeParam newQudaGaugeParam() { return {}; }
QudaInvertParam newQudaInvertParam() { return {}; }
QudaEigParam newQudaEigParam() { return {}; }

void loadGaugeQuda(void* links, QudaGaugeParam* param) {
  guarded(__func__, [&] {
    const void*& fat = session().kept<FirstLinks>().fat;
    if (not_null(param, "param")->type == QUDA_ASQTAD_FAT_LINKS) {
      fat = not_null(links, "links");
      return;
    }
    require(param->type == QUDA_ASQTAD_LONG_LINKS && fat != nullptr,
            "it takes fat links, and then long ones");
    announce_links(precision_from(param->cpu_prec), std::exchange(fat, nullptr), links);
    // The operators copy the links now, as the arrays may go.
    dslash<double, Half>();
    dslash<double>();
    session().transfer.wait();
  });
}

void eigensolveQuda(void** vectors, void* eigenvalues, QudaEigParam* param) {
  guarded(__func__, [&] {
    const QudaInvertParam& matrix =
        *not_null(not_null(param, "param")->invert_param, "invert_param");
    require(
        matrix.solution_type == QUDA_MATPC_SOLUTION,
        "modes are found on one parity; ask for EVEN or ODD, or build MILC without WANT_EIG_GPU");
    require(session().kept<AnnouncedLinks>().version > 0, "call loadGaugeQuda first");
    const auto modes = find(matrix.matpc_type == QUDA_MATPC_ODD_ODD ? Parity::odd : Parity::even,
                            {param->n_conv, param->tol});
    store_components("an eigenvector", precision_from(matrix.cpu_prec),
                     not_null(vectors, "vectors"), modes.vectors);
    std::ranges::copy(modes.eigenvalues,
                      static_cast<std::complex<double>*>(not_null(eigenvalues, "eigenvalues")));
    keep(modes);
    session().transfer.wait();
  });
}
