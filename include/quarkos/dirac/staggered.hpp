#pragma once

#include <tuple>

#include <quarkos/dirac/detail/links.hpp>
#include <quarkos/gauge/detail/phases.hpp>

namespace quarkos {

/// The calls of both staggered operators. `Formats` are those of the links of one hop and, if there
/// are any, of three. Beside links in Half, the vectors of a call may also be in float. That is
/// more accurate, and quicker on a host or for several sources.
template <class Space, class Precision, class... Formats>
class StaggeredOperator {
 public:
  using Vector = VectorField<Precision, Space>;
  using precision_type = Precision;
  using space_type = Space;

  /// out = D in, on all the sites that `out` holds. Each component is a source of its own.
  template <class Format>
  void apply(const VectorField<Format, Space>& out, const VectorField<Format, Space>& in,
             Dagger dagger = Dagger::no) {
    apply(out, in, out.parity(), dagger);
  }

  /// out = D in on the sites of `parity`, from those of the opposite one. For a single parity,
  /// `out` may be `in`.
  template <class Format>
  void apply(const VectorField<Format, Space>& out, const VectorField<Format, Space>& in,
             Parity parity, Dagger dagger = Dagger::no) {
    apply_and_add(out, dagger == Dagger::no ? 1 : -1, in, 0, out, parity);
  }

  /// out = a D in + b addend on the sites of `parity`. `out` may be `addend`.
  template <class Format>
  void apply_and_add(const VectorField<Format, Space>& out, double a,
                     const VectorField<Format, Space>& in, double b,
                     const VectorField<Format, Space>& addend, Parity parity) {
    static_assert(detail::AnyOf<Format, Precision, typename Vector::real_type>,
                  "quarkos: a staggered operator takes vectors in its own precision, or in float "
                  "if that is Half; copy() them");
    run(out, a, in, b, addend, parity);
  }

  const ExecutionSpace<Space>& execution_space() const { return m_exec; }
  const Lattice& lattice() const { return std::get<0>(m_links).forward().lattice(); }

 protected:
  template <class Format>
  using Links = detail::OperatorLinks<detail::StaggeredFormat<Format, Space>, Space>;

  static constexpr int reach = sizeof...(Formats) == 1 ? 1 : 3;

  StaggeredOperator(const ExecutionSpace<Space>& exec, const StencilOptions& options,
                    Links<Formats>&&... links)
      : m_exec(exec),
        m_links(std::move(links)...),
        m_options(detail::agreed("StaggeredDslash", lattice(), options)) {}

  template <int Which>
  auto& links() {
    return std::get<Which>(m_links);
  }

 private:
  template <class F>
  void run(const F& out, double a, const F& in, double b, const F& addend, Parity parity);

  ExecutionSpace<Space> m_exec;
  std::tuple<Links<Formats>...> m_links;
  StencilOptions m_options;
};

/// A plan for the staggered operator with fat links F and long links L, such as HISQ's:
///
///     (D X)(x) = Σ_μ [ F_μ(x) X(x+μ) − F_μ(x−μ)† X(x−μ) + L_μ(x) X(x+3μ) − L_μ(x−3μ)† X(x−3μ) ]
///
/// The links contain the staggered phases and the boundary sign, and bare ones are refused. There
/// is no factor 1/2, so the fermion matrix is D + 2m, and D† = −D. All calls are collective.
///
/// `Format` is that in which the plan keeps the long links. Fat links and vectors have its
/// precision.
template <class Format, class Space = Kokkos::DefaultExecutionSpace>
class StaggeredDslash
    : public StaggeredOperator<Space, PrecisionOf<Format>, PrecisionOf<Format>, Format> {
  static_assert(detail::is_compiled<Format, Space, 13, 9>,
                "quarkos::StaggeredDslash is compiled for long links of 18, 13 or 9 reals, and on "
                "a GPU build's host for 18; build with QUARKOS_ALL_LINK_FORMATS for the others");

 public:
  template <class FatFormat, class LongFormat>
  StaggeredDslash(const ExecutionSpace<Space>& exec, const LinkField<FatFormat, Space>& fat_links,
                  const LinkField<LongFormat, Space>& long_links,
                  const StencilOptions& options = {})
      : StaggeredOperator<Space, PrecisionOf<Format>, PrecisionOf<Format>, Format>(
            exec, options, {exec, fat_links, 1}, {exec, long_links, 3}) {
    set_links(fat_links, long_links);
  }

  /// The operator keeps a copy of the links, so later changes to these fields do not reach it.
  template <class FatFormat, class LongFormat>
  void set_links(const LinkField<FatFormat, Space>& fat_links,
                 const LinkField<LongFormat, Space>& long_links) {
    this->template links<0>().check("StaggeredDslash", fat_links);
    this->template links<1>().check("StaggeredDslash", long_links);
    detail::require_phases("StaggeredDslash",
                           detail::phases_in(this->execution_space(), fat_links));
    detail::require_phases("StaggeredDslash",
                           detail::phases_in(this->execution_space(), long_links));
    // The long links go first, as only they can fail to fit their format.
    this->template links<1>().set("StaggeredDslash", long_links);
    this->template links<0>().set("StaggeredDslash", fat_links);
  }
};

/// The same without long links, and with the links of one hop kept in `Format`.
template <class Format, class Space = Kokkos::DefaultExecutionSpace>
class NaiveStaggeredDslash : public StaggeredOperator<Space, PrecisionOf<Format>, Format> {
  static_assert(detail::is_compiled<Format, Space, 12, 8>,
                "quarkos::NaiveStaggeredDslash is compiled for links of 18, 12 or 8 reals, and on "
                "a GPU build's host for 18; build with QUARKOS_ALL_LINK_FORMATS for the others");

 public:
  template <class From>
  NaiveStaggeredDslash(const ExecutionSpace<Space>& exec, const LinkField<From, Space>& links,
                       const StencilOptions& options = {})
      : StaggeredOperator<Space, PrecisionOf<Format>, Format>(exec, options, {exec, links, 1}) {
    set_links(links);
  }

  template <class From>
  void set_links(const LinkField<From, Space>& links) {
    const char* call = "NaiveStaggeredDslash";
    this->template links<0>().check(call, links);
    detail::require_phases(call, detail::phases_in(this->execution_space(), links));
    this->template links<0>().set(call, links);
  }
};

}  // namespace quarkos
