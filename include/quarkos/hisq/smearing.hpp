#pragma once

#include <cstddef>

#include <quarkos/field/copy.hpp>
#include <quarkos/gauge/detail/phases.hpp>
#include <quarkos/hisq/weights.hpp>
#include <quarkos/kernel/detail/extension.hpp>

namespace quarkos {

struct SmearingOptions {
  /// The caller promises that every input with a border of 2 or more on the split axes has that
  /// border filled, corners included. Such inputs are then read as they are.
  bool borders_are_filled = false;
  /// The caller promises that links which `fat_links` smears with a Lepage term are unitary. That
  /// saves a fifth of its products.
  bool links_are_unitary = false;
};

/// A plan for sums over link paths and for their derivatives: the fat and long links, and the
/// three stages of the force. All hold for any weights and, by default, for links that are not
/// unitary. Weights like HISQ's, whose one-link and three-link weights differ in sign, are for
/// links with the staggered phases: sums over staples then refuse bare links.
///
/// An input that needs ghosts, or that has another format, is first copied to the context's scratch
/// and extended there. All calls are collective. Outputs are written on the interior only.
///
/// With σ(x) = (−1)^(x+y+z+t), the derivative ∂S of a real S defined by dS = Σ Re tr(∂S dA), and
/// an outer-product field O, the stages are:
///
///     staples:    force += σ ∂ Σ σ Re tr(O Fat[A])
///     long link:  force += σ ∂ Σ σ Re tr(O Long[A])
///     completion: force  = σ TA(A force)
///
/// `Real` is double or float.
template <class Real, class Space = Kokkos::DefaultExecutionSpace>
class Smearing {
  static_assert(DoubleOrFloat<Real>, "quarkos: this plan computes in double or float");

 public:
  using Links = LinkField<Real, Space>;

  /// How far beyond the local sites the paths go.
  static constexpr int reach = 2;

  /// Collective.
  Smearing(const ExecutionSpace<Space>& exec, const Lattice& lattice,
           const SmearingOptions& options = {});

  /// Sets `out` to the weighted sum of all paths but the Naik path.
  template <class Format>
  void fat_links(const Links& out, const LinkField<Format, Space>& links,
                 const PathWeights& weights) {
    check("Smearing::fat_links", out, weights, links);
    const LinkConventions& declared = links.conventions();
    detail::require(!m_links_are_unitary || (declared.scale == 1 && declared.anisotropy == 1),
                    "Smearing::fat_links: the links declare a scale or an anisotropy, but the plan "
                    "was promised unitary ones; leave out links_are_unitary");
    auto frame = m_scratch.lend(m_sum_bytes + bytes(links));
    const Links extended = m_extension.of(m_exec, frame, links);
    check_phases("Smearing::fat_links", extended, weights);
    run_fat_links(frame, out, extended, weights);
  }

  /// Sets `out` to the weighted Naik path.
  template <class Format>
  void long_links(const Links& out, const LinkField<Format, Space>& links,
                  const PathWeights& weights) {
    check("Smearing::long_links", out, weights, links);
    auto frame = m_scratch.lend(bytes(links));
    run_long_links(out, m_extension.of(m_exec, frame, links), weights);
  }

  template <class Format>
  void add_staples_force(const Links& force, const LinkField<Format, Space>& links,
                         const Links& outer, const PathWeights& weights) {
    check("Smearing::add_staples_force", force, weights, links, outer);
    auto frame = m_scratch.lend(m_sum_bytes + bytes(links) + bytes(outer));
    const Links extended = m_extension.of(m_exec, frame, links);
    check_phases("Smearing::add_staples_force", extended, weights);
    run_staples_force(frame, force, extended, m_extension.of(m_exec, frame, outer), weights);
  }

  template <class Format>
  void add_long_link_force(const Links& force, const LinkField<Format, Space>& links,
                           const Links& outer, const PathWeights& weights) {
    check("Smearing::add_long_link_force", force, weights, links, outer);
    auto frame = m_scratch.lend(bytes(links) + bytes(outer));
    const Links extended = m_extension.of(m_exec, frame, links);
    run_long_link_force(force, extended, m_extension.of(m_exec, frame, outer), weights);
  }

  /// Reads no neighbours, so it needs no border.
  template <class Format>
  void complete_force(const Links& force, const LinkField<Format, Space>& links) {
    check("Smearing::complete_force", force, {}, links);
    const detail::Extension<Links> interior{{}, true};
    auto frame = m_scratch.lend(interior.bytes(m_scratch, links));
    run_complete_force(force, interior.of(m_exec, frame, links));
  }

  /// The scratch that the plan borrows for partial sums of paths.
  std::size_t scratch_bytes() const { return m_sum_bytes; }

 private:
  using Frame = typename detail::Scratch<ExecutionSpace<Space>>::Frame;

  template <class From>
  std::size_t bytes(const From& input) const {
    return m_extension.bytes(m_scratch, input);
  }

  template <class... Inputs>
  void check(const char* call, const Links& out, const PathWeights& weights,
             const Inputs&... inputs) const {
    detail::check(call, weights);
    detail::require_sites(call, m_lattice, out);
    (detail::require_sites(call, m_lattice, inputs), ...);
    (detail::require_distinct(call, out, inputs), ...);
  }

  /// A negative weight of the three-link staples is there to cancel the sign of their phases.
  void check_phases(const char* call, const Links& links, const PathWeights& weights) const {
    if (weights.three_link * weights.one_link >= 0) return;
    detail::require(detail::phases_in(m_exec, links) != detail::Phases::absent, call,
                    ": the links lack the staggered phases that a negative three-link weight "
                    "assumes, or have them twice, and would smear to wrong or singular links; put "
                    "them on once, with apply_conventions");
  }

  void run_fat_links(Frame& frame, const Links& out, const Links& links,
                     const PathWeights& weights);
  void run_long_links(const Links& out, const Links& links, const PathWeights& weights);
  void run_staples_force(Frame& frame, const Links& force, const Links& links, const Links& outer,
                         const PathWeights& weights);
  void run_long_link_force(const Links& force, const Links& links, const Links& outer,
                           const PathWeights& weights);
  void run_complete_force(const Links& force, const Links& links);

  ExecutionSpace<Space> m_exec;
  Lattice m_lattice;
  detail::Scratch<ExecutionSpace<Space>> m_scratch;
  int m_threads;
  std::size_t m_sum_bytes;
  detail::Extension<Links> m_extension;
  bool m_links_are_unitary;
};

}  // namespace quarkos
