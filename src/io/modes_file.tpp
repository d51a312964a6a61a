#include <quarkos/io/modes_file.hpp>

#include "io/field_payload.hpp"
#include "io/modes_header.hpp"

namespace quarkos {

template <class F>
Modes<F> read_modes(const typename F::execution_space& exec, const Lattice& lattice,
                    const std::filesystem::path& path, const ReadOptions& options) {
  return detail::on_file("read_modes", path, [&] {
    const detail::Header header =
        detail::read_modes_header(lattice, path, detail::content_of<typename F::kind_type>);
    const ModesFileInfo info = detail::modes_info_of(header);
    const bool rounds = info.precision == FilePrecision::float64 &&
                        detail::precision_of<typename F::real_type> == FilePrecision::float32;
    Modes<F> modes{rounds ? detail::after_rounding(info) : Eigenvalues(info),
                   detail::make_collectively<F>(exec, lattice, info.shape)};
    detail::read_fields(exec, std::vector{modes.vectors}, path, header.payload, options);
    return modes;
  });
}

template <class F>
void write_modes(const typename F::execution_space& exec, const Modes<F>& modes,
                 const std::filesystem::path& path, const WriteOptions& options) {
  detail::on_file("write_modes", path, [&] {
    const F& vectors = modes.vectors;
    constexpr FilePrecision own = detail::precision_of<typename F::real_type>;
    detail::require_same_arguments(communicator_of(vectors.lattice()), path, FileFormat::npy,
                                   vectors.components(), options);
    detail::Payload payload = detail::payload_to_write(FileFormat::npy, own, options);
    payload.content = detail::content_of<typename F::kind_type>;
    payload.has_leading_axis = true;
    payload.checksum_kind = detail::ChecksumKind::milc;
    if (vectors.parity() != Parity::both) payload.parity = vectors.parity() == Parity::odd ? 1 : 0;
    const bool rounds = own == FilePrecision::float64 && payload.precision != own;
    const Eigenvalues numbers = rounds ? detail::after_rounding(modes) : Eigenvalues(modes);
    detail::write_fields(exec, std::vector{vectors}, path, payload, options,
                         [&](const detail::Payload& placed, const WriteOptions& /*options*/) {
                           return detail::modes_frame(placed, numbers);
                         });
  });
}

template Modes<unit::Vector> read_modes(const unit::Exec&, const Lattice&,
                                        const std::filesystem::path&, const ReadOptions&);
template Modes<unit::Field<kind::Spinors>> read_modes(const unit::Exec&, const Lattice&,
                                                      const std::filesystem::path&,
                                                      const ReadOptions&);
template void write_modes(const unit::Exec&, const Modes<unit::Vector>&,
                          const std::filesystem::path&, const WriteOptions&);
template void write_modes(const unit::Exec&, const Modes<unit::Field<kind::Spinors>>&,
                          const std::filesystem::path&, const WriteOptions&);

}  // namespace quarkos
