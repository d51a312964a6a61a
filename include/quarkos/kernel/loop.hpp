#pragma once

/// \file
/// What a loop is called, and where it runs.

#include <optional>

#include <quarkos/field/options.hpp>
#include <quarkos/halo/options.hpp>
#include <quarkos/lattice/detail/traversal.hpp>
#include <quarkos/runtime/detail/tuning.hpp>

namespace quarkos {

/// A loop's name, under which it is tuned and profiled, and its options. A string converts to one.
class Loop {
 public:
  /// The name is borrowed. The work is that of one site. Bytes that are left at 0 are counted from
  /// the declarations.
  Loop(const char* name, const Work& per_site = {}) : m_name(name), m_per_site(per_site) {}

  [[nodiscard]] Loop with_overlap(Overlap overlap) const {
    Loop loop = *this;
    loop.m_overlap = overlap;
    return loop;
  }

  /// Whether the first call may run the kernel many times, to find its fastest shape. By default it
  /// does if the kernel reads neighbours, and is empty or a struct of numbers.
  [[nodiscard]] Loop with_tuning(bool tuning) const {
    Loop loop = *this;
    loop.m_tuning = tuning;
    return loop;
  }

  /// A number that the kernel's speed depends on: each value is tuned apart. `label` is a literal.
  [[nodiscard]] Loop with_key(const char* label, int value) const {
    Loop loop = *this;
    loop.m_key.with(label, value);
    return loop;
  }

  const char* name() const { return m_name; }
  const Work& per_site() const { return m_per_site; }
  Overlap overlap() const { return m_overlap; }
  std::optional<bool> tuning() const { return m_tuning; }
  /// \cond
  const detail::Tuning& key() const { return m_key; }
  /// \endcond

 private:
  const char* m_name;
  Work m_per_site;
  Overlap m_overlap = Overlap::automatic;
  std::optional<bool> m_tuning;
  detail::Tuning m_key;
};

/// The sites of a loop. If it is `Indexed`, the kernel runs several times at each, and takes that
/// index after the site. Those runs may be at the same time.
template <bool Indexed>
struct Domain {
  Lattice lattice;
  /// \cond
  detail::Sweep sweep;
  /// \endcond
};

/// All sites, or those of one parity. A Lattice alone stands for all.
inline Domain<false> all_sites(const Lattice& lattice, Parity parity = Parity::both) {
  return {lattice, {lattice.geometry().local_box(), parity}};
}

/// The same with each index from 0 to below `count`.
inline Domain<true> all_indices(const Lattice& lattice, int count, Parity parity = Parity::both) {
  return {lattice, {lattice.geometry().local_box(), parity, count}};
}

/// The index is the direction μ.
inline Domain<true> all_links(const Lattice& lattice, Parity parity = Parity::both) {
  return all_indices(lattice, 4, parity);
}

/// The sites that a field holds, with its components as the index.
inline Domain<true> all_values(const FieldBase& field) {
  return all_indices(field.lattice(), field.components(), field.parity());
}

namespace detail {

inline Domain<false> domain_of(const Lattice& lattice) { return all_sites(lattice); }
template <bool Indexed>
inline const Domain<Indexed>& domain_of(const Domain<Indexed>& domain) {
  return domain;
}

/// Throws on all ranks unless they pass the same, valid options.
StencilOptions agreed(const char* call, const Lattice& lattice, const StencilOptions& options);

}  // namespace detail
}  // namespace quarkos
