#include "links.hpp"

#include <limits>
#include <string>

namespace quarkos::milc {

PathWeights weights_from(const double* weights, const char* name) {
  not_null(weights, name);
  return {weights[0], weights[1], weights[2], weights[3], weights[4], weights[5]};
}

template <class Real>
Smearer<Real>::Smearer(const Kokkos::DefaultExecutionSpace& exec, const Lattice& lattice)
    : u(exec, lattice, {.border = lattice.border(Smearing<Real>::reach)}),
      v(exec, lattice),
      w(exec, lattice, u.options()),
      smearing(exec, lattice, {.borders_are_filled = true}),
      m_halo(exec, u) {}

template <class Real>
void Smearer<Real>::load_extended(const Links& links, const Input& array) {
  load(links, array);
  m_halo.exchange(links);
}

template <class Real>
Projection<Real>& Smearer<Real>::projection() {
  const auto& wanted = session().kept<ProjectionOptions>();
  if (!m_projection || wanted.filter != m_options.filter ||
      wanted.svd_threshold != m_options.svd_threshold) {
    m_projection.emplace(session().exec, session().lattice, wanted);
    m_options = wanted;
  }
  return *m_projection;
}

template class Smearer<double>;
template class Smearer<float>;

void mention(const ProjectionReport& report) {
  if (report.svd_links == 0 && report.filtered_links == 0) return;
  session().say(QUDA_VERBOSE, "the SVD took " + std::to_string(report.svd_links) +
                                  " links, and the force filter " +
                                  std::to_string(report.filtered_links));
}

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
