// HISQ links, and their force.

#include <limits>
#include <string>

#include <quarkos/hisq/force.hpp>

#include "smearer.hpp"

namespace quarkos::milc {
namespace {

PathWeights weights_from(const double* weights, const char* name) {
  not_null(weights, name);
  return {weights[0], weights[1], weights[2], weights[3], weights[4], weights[5]};
}

/// Tells a verbose run of links that were hard to project.
void mention(const ProjectionReport& report) {
  if (report.svd_links == 0 && report.filtered_links == 0) return;
  session().say(QUDA_VERBOSE, "the SVD took " + std::to_string(report.svd_links) +
                                  " links, and the force filter " +
                                  std::to_string(report.filtered_links));
}

template <class Real>
typename TwoLevelForce<Real>::Terms load_terms(int precision, int count, int naik_count,
                                               const double* const* weights,
                                               const void* const* vectors) {
  require(1 <= count && count <= max_components, "there are ", count,
          " vectors, but there must be from 1 to ", max_components);
  require(0 <= naik_count && naik_count <= count, naik_count, " of the ", count,
          " vectors cannot have a Naik term");
  not_null(weights, "weights");
  not_null(vectors, "vectors");

  typename TwoLevelForce<Real>::Terms terms;
  for (int k = 0; k < count; ++k) {
    const auto vector = spare_vector<Real>(Parity::both, k);
    load(vector, {"a vector", precision, vectors[k]});
    const double* row = not_null(weights[k], "a row of weights");
    HoppingTerm<Real> term{vector, row[0], 0, row[1]};
    if (k >= count - naik_count) {
      const double* second_row = not_null(weights[k + naik_count], "a row of weights");
      term.one_link = second_row[0];
      term.naik += second_row[1];
    }
    terms.push_back(term);
  }
  return terms;
}

}  // namespace
}  // namespace quarkos::milc

using namespace quarkos;
using namespace quarkos::milc;

void qudaLoadUnitarizedLink(int precision, QudaFatLinkArgs_t /*args*/, const double weights[6],
                            void* u, void* v, void* w) {
  serve(__func__, precision, [&](auto real) {
    auto& plan = session().kept<Smearer<decltype(real)>>();
    plan.load_extended(plan.u, {"u", precision, u});
    plan.smearing.fat_links(plan.v, plan.u, weights_from(weights, "weights"));
    if (v != nullptr) store({"v", precision, v}, plan.v);
    mention(plan.projection().project(plan.w, plan.v));
    store({"w", precision, w}, plan.w);
  });
}

void qudaLoadKSLink(int precision, QudaFatLinkArgs_t /*args*/, const double weights[6], void* w,
                    void* fat, void* lng) {
  serve(__func__, precision, [&](auto real) {
    auto& plan = session().kept<Smearer<decltype(real)>>();
    const PathWeights paths = weights_from(weights, "weights");
    plan.load_extended(plan.w, {"w", precision, w});
    plan.smearing.fat_links(plan.v, plan.w, paths);
    store({"fat", precision, fat}, plan.v);
    if (lng == nullptr) return;
    plan.smearing.long_links(plan.v, plan.w, paths);
    store({"lng", precision, lng}, plan.v);
  });
}

void qudaHisqParamsInit(QudaHisqParams_t params) {
  guarded(__func__, [&] {
    const bool allowed = params.reunit_allow_svd != 0;
    const bool always = params.reunit_svd_only != 0;
    require(allowed || !always, "reunit_svd_only is set, but reunit_allow_svd is not");
    auto& options = session().kept<ProjectionOptions>();
    options.filter = params.force_filter;
    options.svd_threshold = allowed ? params.reunit_svd_abs_error : 0;
    if (always) options.svd_threshold = std::numeric_limits<double>::infinity();
  });
}

void qudaHisqForce(int precision, int count, int naik_count, double step, double** weights,
                   void** vectors, const double level2[6], const double level1[6], const void* w,
                   const void* v, const void* u, void* force) {
  serve(__func__, precision, [&](auto real) {
    using Real = decltype(real);
    auto& plan = session().kept<Smearer<Real>>();
    const SmearingLevels<Real> levels{plan.u, plan.v, plan.w, weights_from(level1, "level1"),
                                      weights_from(level2, "level2")};
    not_null(force, "force");
    const auto terms = load_terms<Real>(precision, count, naik_count, weights, vectors);
    plan.load_extended(plan.w, {"w", precision, w});
    load(plan.v, {"v", precision, v});
    plan.load_extended(plan.u, {"u", precision, u});

    const auto& momenta = session().kept<MomentumField<Real>>();
    Kokkos::deep_copy(session().exec, momenta.view(), 0);
    mention(session().kept<TwoLevelForce<Real>>().add_force(momenta, levels, terms, plan.smearing,
                                                            plan.projection(), step));
    store({"force", precision, force}, momenta);
  });
}
