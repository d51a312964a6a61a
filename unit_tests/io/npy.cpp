#include <quarkos/io/npy.hpp>

#include "io/fixture.hpp"

namespace quarkos::test {
namespace {

using Npy = WithFolder;
constexpr Encoding complex128{8, std::endian::little};
constexpr const char* link_shape = "10, 2, 6, 4, 4, 3, 3";

TEST_F(Npy, LinksGoOutAsTheyAreWithTheirPhases) {
  const auto phased = plain::with_phases(su3);
  const FieldOptions options{.border = {2, 2, 2, 2}, .conventions = {.staggered_phases = true}};
  write_npy(exec, field_from<LinkField<double>>(phased, lattice, options), path);
  EXPECT_TRUE(contents_of(path) == npy_file(phased));
}

TEST_F(Npy, OutputHasTheFieldsPrecisionUnlessToldOtherwise) {
  const auto links = field_from<LinkField<float>>(su3, lattice);
  write_npy(exec, links, path);
  EXPECT_TRUE(contents_of(path) ==
              npy_file("<c8", link_shape, payload_of(su3, {4, std::endian::little})));
  write_npy(exec, links, path, {.precision = FilePrecision::float64});
  EXPECT_TRUE(contents_of(path) == npy_file(rounded_to_float(su3)));
}

TEST_F(Npy, EitherPrecisionAndByteOrderLoads) {
  for (const std::string type : {"<c16", ">c16", "<c8", ">c8"}) {
    const Encoding encoding{type.ends_with('8') ? 4 : 8,
                            type[0] == '<' ? std::endian::little : std::endian::big};
    const LinkField<double> links(exec, lattice);
    read_npy(exec, links, file_with(npy_file(type, link_shape, payload_of(su3, encoding))));
    EXPECT_EQ(distance(array_from(links), encoding.real_bytes == 4 ? rounded_to_float(su3) : su3),
              0)
        << type;
  }
}

TEST_F(Npy, MomentaAreWholeMatrices) {
  plain::Links algebra = su3;
  for (plain::Matrix& h : algebra.values) h = h - dagger(h);
  const MomentumField<double> momenta(exec, lattice);
  read_npy(exec, momenta, file_with(npy_file(algebra)));
  EXPECT_EQ(distance(array_from(momenta), algebra), 0);
  write_npy(exec, momenta, folder / "again");
  EXPECT_EQ(npy_distance(path, folder / "again"), 0);

  file_with(npy_file(su3));
  EXPECT_THAT([&] { read_npy(exec, momenta, path); }, refuses("not anti-Hermitian"));
}

TEST_F(Npy, SeveralVectorsLieAlongALeadingAxis) {
  const std::array vectors{plain::random_vectors(file_extents, 1, 1),
                           plain::random_vectors(file_extents, 1, 2)};
  const std::string bytes =
      npy_file("<c16", "2, 10, 2, 6, 4, 3",
               payload_of(vectors[0], complex128) + payload_of(vectors[1], complex128));
  for (const Lattice& split : every_decomposition(file_extents)) {
    SCOPED_TRACE(describe(split));
    const auto fields =
        read_npy_vectors<double>(exec, split, file_with(bytes), {.chunk_bytes = 1000});
    ASSERT_EQ(fields.size(), 2);
    EXPECT_EQ(distance(array_from(fields[0]), vectors[0]), 0);
    EXPECT_EQ(distance(array_from(fields[1]), vectors[1]), 0);
    write_npy(exec, fields, folder / "again");
    EXPECT_TRUE(contents_of(folder / "again") == bytes);
  }
}

TEST_F(Npy, AVectorOfOneParityHasZerosOnTheOther) {
  plain::Vectors vector = plain::random_vectors(file_extents, 1, 1);
  const auto bytes = [&] {
    return npy_file("<c16", "10, 2, 6, 4, 3", payload_of(vector, complex128));
  };
  const VectorField<double> odd(exec, lattice, {.parity = Parity::odd});
  read_npy(exec, odd, file_with(bytes()));
  EXPECT_EQ(read_npy_vectors<double>(exec, lattice, path).size(), 1);

  for (const plain::Site& x : plain::all_sites(file_extents)) {
    if (plain::parity_sign(x) > 0) vector(x) = {};
  }
  write_npy(exec, odd, path, {.chunk_bytes = 1000});
  EXPECT_TRUE(contents_of(path) == bytes());
}

TEST_F(Npy, ComponentsLieAlongALeadingAxis) {
  const auto values = plain::random_spinors(file_extents, 3, 1);
  write_npy(exec, field_from<SpinorField<double>>(values, lattice, {.components = 3}), path);
  EXPECT_THAT(contents_of(path).substr(0, 128), testing::HasSubstr("(3, 10, 2, 6, 4, 4, 3)"));
  EXPECT_EQ(npy_leading_extent<kind::Spinors>(lattice, path), 3);
  const SpinorField<double> odd(exec, lattice, {.parity = Parity::odd, .components = 3});
  read_npy(exec, odd, path);
  EXPECT_EQ(distance(array_from(odd), on_parity(values, 1)), 0);
}

TEST_F(Npy, ComponentsCanComeBeforeTheList) {
  const std::array values{plain::random_vectors(file_extents, 3, 1),
                          plain::random_vectors(file_extents, 3, 2)};
  const std::vector list{field_from<VectorField<double>>(values[0], lattice, {.components = 3}),
                         field_from<VectorField<double>>(values[1], lattice, {.components = 3})};
  std::string numbers;
  for (int i = 0; i < 6; ++i) numbers += payload_of(component(values[i % 2], i / 2), complex128);
  write_npy(exec, list, path, {.components_first = true});
  EXPECT_TRUE(contents_of(path) == npy_file("<c16", "3, 2, 10, 2, 6, 4, 3", numbers));
}

TEST_F(Npy, SinglePrecisionMustHoldEachVectorOfSeveral) {
  const plain::Vectors usual = plain::random_vectors(file_extents, 1, 1);
  plain::Vectors tiny = usual;
  for (plain::Vector& value : tiny.values) value = 1e-200 * value;
  file_with(npy_file("<c16", "2, 10, 2, 6, 4, 3",
                     payload_of(usual, complex128) + payload_of(tiny, complex128)));
  const auto is_refused = testing::AllOf(refuses("array 1"), refuses("too small for single"));
  EXPECT_THAT([&] { read_npy_vectors<float>(exec, lattice, path); }, is_refused);
  const auto fields = read_npy_vectors<double>(exec, lattice, path);
  EXPECT_THAT([&] { write_npy(exec, fields, path, {.precision = FilePrecision::float32}); },
              is_refused);
}

TEST_F(Npy, OtherShapesAreRefused) {
  const VectorField<double> vector(exec, lattice);
  const std::string payload = payload_of(plain::random_vectors(file_extents, 1, 1), complex128);
  file_with(npy_file(su3));
  EXPECT_THAT([&] { read_npy(exec, vector, path); }, refuses(link_shape));
  EXPECT_THAT([&] { read_npy_vectors<double>(exec, lattice, path); },
              refuses("(nt, nz, ny, nx, 3)"));
  file_with(npy_file("<c16", "4, 6, 2, 10, 3", payload));
  EXPECT_THAT([&] { read_npy(exec, vector, path); }, refuses("extents 10,2,6,4"));
  file_with(npy_file("<c16", "0, 10, 2, 6, 4, 3", ""));
  EXPECT_THAT([&] { read_npy_vectors<double>(exec, lattice, path); }, refuses("0 arrays"));
  file_with(milc_file(su3, std::endian::big));
  EXPECT_THAT([&] { read_npy(exec, vector, path); }, refuses("not a .npy file"));

  const VectorField<double> stack(exec, lattice, {.components = 2});
  file_with(npy_file("<c16", "10, 2, 6, 4, 3", payload));
  EXPECT_THAT([&] { read_npy(exec, stack, path); }, refuses("2 components"));
  EXPECT_THAT([&] { write_npy(exec, std::vector<VectorField<double>>{}, path); },
              refuses("no vectors"));
}

}  // namespace
}  // namespace quarkos::test
