#include <quarkos/io/modes_file.hpp>

#include "io/fixture.hpp"

namespace quarkos::test {
namespace {

using Vector = VectorField<double>;

class ModesFile : public WithFolder {
 protected:
  Modes<Vector> modes_on(const Lattice& where, Parity parity) const {
    return {{{1.0 / 3, 0.5, 2}, {1e-11, 0, 1e-300}, 24, "\"links\"\nλ \\"},
            field_from<Vector>(values, where, {.parity = parity, .components = 3})};
  }

  const plain::Vectors values = plain::random_vectors(file_extents, 3, 1);
};

TEST_F(ModesFile, IsAnArrayOfTheHeldSitesThatLoadsOnAnyGrid) {
  for (const Parity parity : {Parity::even, Parity::odd, Parity::both}) {
    const Modes<Vector> written = modes_on(lattice, parity);
    write_modes(exec, written, path, {.chunk_bytes = 1000});
    std::string array;
    for (int mode = 0; mode < 3; ++mode) {
      for (const plain::Site& x : plain::all_sites(file_extents)) {
        if (!covers(parity, plain::parity_sign(x) > 0 ? Parity::even : Parity::odd)) continue;
        array.append(reinterpret_cast<const char*>(&values(x, mode)), sizeof(plain::Vector));
      }
    }
    const char* shape = parity == Parity::both ? "3, 10, 2, 6, 4, 3" : "3, 10, 2, 6, 2, 3";
    EXPECT_TRUE(contents_of(path).starts_with(npy_file("<c16", shape, array) + '{'));

    for (const Lattice& each : every_decomposition(file_extents)) {
      const auto read = read_modes<Vector>(exec, each, path);
      EXPECT_EQ(read.vectors.options(), written.vectors.options());
      EXPECT_TRUE(array_from(read.vectors).values == array_from(written.vectors).values);
      EXPECT_EQ(
          std::tie(read.eigenvalues, read.residuals, read.operator_norm, read.origin),
          std::tie(written.eigenvalues, written.residuals, written.operator_norm, written.origin));
    }
  }
}

TEST_F(ModesFile, AllowsForEachRoundingOnce) {
  const Modes<Vector> modes = modes_on(lattice, Parity::even);
  const auto single = in_single(exec, modes);
  for (const FilePrecision precision : {FilePrecision::float32, FilePrecision::float64}) {
    write_modes(exec, modes, path, {precision});
    EXPECT_EQ(inspect_modes(lattice, path).precision, precision);
    const auto read = read_modes<VectorField<float>>(exec, lattice, path, {.chunk_bytes = 1000});
    EXPECT_EQ(read.residuals, single.residuals);
    EXPECT_TRUE(array_from(read.vectors).values == array_from(single.vectors).values);
  }
}

TEST_F(ModesFile, RefusesDamageAndOtherFiles) {
  write_modes(exec, modes_on(lattice, Parity::odd), path);
  const std::string whole = contents_of(path);
  const auto reading = [&](const std::string& bytes) {
    return [this, bytes] { read_modes<Vector>(exec, lattice, file_with(bytes)); };
  };
  const auto changed = [&](std::size_t at, char to) {
    return std::string(whole).replace(at, 1, 1, to);
  };
  const std::size_t line = whole.rfind("{\"quarkos_modes\":1");
  EXPECT_THAT(reading(changed(1000, static_cast<char>(whole[1000] ^ 1))), refuses("checksum"));
  EXPECT_THAT(reading(changed(line + 17, '2')), refuses("version 2"));
  EXPECT_THAT(reading(whole.substr(0, line - 5)), refuses("ends 5 bytes before"));
  EXPECT_THAT(reading(whole.substr(0, line)), refuses("holds no modes"));
  EXPECT_THAT(reading(whole.substr(0, line + 30)), refuses("JSON"));
  EXPECT_THAT(reading(milc_file(su3, std::endian::big)), refuses("not a file of Quarkos' modes"));
  EXPECT_THAT(
      [&] {
        inspect_modes(Lattice({4, 6, 2, 8}, MPI_COMM_WORLD), file_with(whole));
      },
      refuses("the modes have extents"));
}

}  // namespace
}  // namespace quarkos::test
