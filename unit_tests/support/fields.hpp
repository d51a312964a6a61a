#pragma once

/// \file
/// Moves plain arrays into the library's fields and back.

#include <gtest/gtest.h>
#include <mpi.h>

#include <type_traits>
#include <vector>

#include <quarkos/field/field.hpp>

#include "support/lattices.hpp"
#include "support/plain.hpp"

namespace quarkos::test {

using DefaultSpace = Kokkos::DefaultExecutionSpace;
using HostSpace = Kokkos::DefaultHostExecutionSpace;

/// The layout that the default space does not use: the host's in a GPU build, and the GPU's, run
/// on host threads, in a host build.
using OtherSpace = std::conditional_t<detail::is_host<DefaultSpace>,
                                      detail::WithLayout<HostSpace, detail::WarpLayout>, HostSpace>;

/// The same where the library's heavy kernels are needed, which a GPU build may lack for the host.
template <class Space>
using IfCompiled = std::conditional_t<detail::is_host<DefaultSpace> || QUARKOS_ENABLE_HOST_KERNELS,
                                      Space, DefaultSpace>;

template <class RealType, class SpaceType>
struct Target {
  using Real = RealType;
  using Space = SpaceType;
  using Exec = ExecutionSpace<Space>;

  /// The bound for this precision.
  static constexpr double tolerance(double in_double, double in_single) {
    return std::is_same_v<Real, double> ? in_double : in_single;
  }
};

using Targets =
    std::conditional_t<std::is_same_v<IfCompiled<OtherSpace>, OtherSpace>,
                       testing::Types<Target<double, DefaultSpace>, Target<float, DefaultSpace>,
                                      Target<double, OtherSpace>>,
                       testing::Types<Target<double, DefaultSpace>, Target<float, DefaultSpace>>>;

template <class FormatType, class SpaceType = DefaultSpace>
struct Stored {
  using Format = FormatType;
  using Space = SpaceType;
};

template <class F>
using PlainValue =
    std::conditional_t<std::is_same_v<typename F::kind_type, kind::Vectors>, plain::Vector,
                       std::conditional_t<std::is_same_v<typename F::kind_type, kind::Spinors>,
                                          plain::Spinor, plain::Matrix>>;

/// The bound for a format's precision.
template <class Format>
constexpr double tolerance_of(double in_double, double in_single, double in_half) {
  using Precision = PrecisionOf<Format>;
  return std::is_same_v<Precision, double>  ? in_double
         : std::is_same_v<Precision, float> ? in_single
                                            : in_half;
}

/// A host copy of a field's bytes, read and written through the field's own accessor.
template <class F>
class Mirror {
 public:
  explicit Mirror(const F& field) : m_field(field), m_stored(field.view().size()) {
    Kokkos::deep_copy(on_host(), at_home());
    m_accessor.emplace(detail::FieldInternals::accessor_at(field, m_stored.data()));
  }

  PlainValue<F> get(const Coords& x, int component = 0) const {
    const auto value = (*m_accessor)(x, component);
    PlainValue<F> result;
    for (int i = 0; i < value.size; ++i) result.entries[i] = {value[i].re, value[i].im};
    return result;
  }

  void set(const Coords& x, int component, const PlainValue<F>& value) {
    typename F::kind_type::template Value<double> tensor{};
    for (int i = 0; i < tensor.size; ++i)
      tensor[i] = {value.entries[i].real(), value.entries[i].imag()};
    m_accessor->store(x, component, tensor);
  }

  void write_back() { Kokkos::deep_copy(at_home(), on_host()); }

 private:
  using Stored = typename F::stored_type;

  auto on_host() {
    return detail::Borrowed<Stored, Kokkos::HostSpace>(m_stored.data(), m_stored.size());
  }
  auto at_home() const {
    return detail::Borrowed<Stored, typename F::memory_space>(m_field.view().data(),
                                                              m_stored.size());
  }

  F m_field;
  std::vector<Stored> m_stored;
  std::optional<typename F::raw_accessor_type> m_accessor;
};

/// Calls `visit(local, global, component)` for what a field holds within `border` of its interior.
template <class Visit>
void for_each_value(const FieldBase& field, const Coords& border, const Visit& visit) {
  const Geometry& geometry = field.lattice().geometry();
  const Box box = geometry.local_box().grown(border);
  for (std::int64_t i = 0; i < box.volume(); ++i) {
    const Coords x = box.site(i);
    if (!covers(field.parity(), geometry.parity(x))) continue;
    for (int c = 0; c < field.components(); ++c) visit(x, site_of(x + geometry.origin), c);
  }
}

/// The component of a plain array that a field's component stands for.
inline int slice_of(const FieldBase& field, const plain::Site& global, int component) {
  if (field.parity_5d() == Parity::both) return component;
  const int sum =
      global[0] + global[1] + global[2] + global[3] + static_cast<int>(field.parity_5d());
  return 2 * component + (sum & 1);
}

/// A new field with the array's values, in its border too.
template <class F>
F field_from(const plain::Array<PlainValue<F>>& array, const Lattice& lattice,
             const FieldOptions& options = {}) {
  F field(typename F::execution_space{}, lattice, options);
  Mirror mirror(field);
  for_each_value(field, field.border(), [&](const Coords& x, const plain::Site& global, int c) {
    mirror.set(x, c, array(global, slice_of(field, global, c)));
  });
  mirror.write_back();
  return field;
}

/// The whole field on every rank, with zeros on a parity that it does not hold.
template <class F>
plain::Array<PlainValue<F>> array_from(const F& field) {
  plain::Array<PlainValue<F>> array(site_of(field.lattice().extents()),
                                    F::kind_type::directed ? 4 : field.options().components);
  const Mirror mirror(field);
  for_each_value(field, {}, [&](const Coords& x, const plain::Site& global, int c) {
    array(global, slice_of(field, global, c)) = mirror.get(x, c);
  });
  MPI_Allreduce(MPI_IN_PLACE, array.values.data(),
                static_cast<int>(array.values.size() * sizeof(PlainValue<F>)), MPI_BYTE, MPI_BOR,
                communicator_of(field.lattice()).handle());
  return array;
}

template <class Value>
plain::Array<Value> component(const plain::Array<Value>& all, int c) {
  plain::Array<Value> one(all.extents, 1);
  for (const plain::Site& x : plain::all_sites(all.extents)) one(x) = all(x, c);
  return one;
}

}  // namespace quarkos::test
