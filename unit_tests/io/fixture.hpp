#pragma once

#include <filesystem>
#include <string>

#include "io/files.hpp"
#include "support/fields.hpp"

namespace quarkos::test {

/// Four different extents, with odd local ones on two and four ranks.
inline constexpr plain::Site file_extents{4, 6, 2, 10};

/// A folder that all ranks share.
class WithFolder : public testing::Test {
 protected:
  WithFolder() {
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    std::string name = rank == 0 ? make_temporary_folder().string() : "";
    name.resize(4096);
    MPI_Bcast(name.data(), static_cast<int>(name.size()), MPI_CHAR, 0, MPI_COMM_WORLD);
    folder = name.substr(0, name.find('\0'));
    path = folder / "file";
  }

  ~WithFolder() override {
    on_first_rank([&] { std::filesystem::remove_all(folder); });
  }

  template <class Step>
  void on_first_rank(const Step& step) const {
    MPI_Barrier(MPI_COMM_WORLD);
    if (rank == 0) step();
    MPI_Barrier(MPI_COMM_WORLD);
  }

  /// `path`, holding these bytes.
  const std::filesystem::path& file_with(const std::string& bytes) const {
    on_first_rank([&] { save(path, bytes); });
    return path;
  }

  int rank = 0;
  std::filesystem::path folder;
  std::filesystem::path path;
  const DefaultSpace exec{};
  const Lattice lattice{coords_of(file_extents), MPI_COMM_WORLD};
  const plain::Links su3 = plain::random_su3(file_extents, 4, 1);
};

}  // namespace quarkos::test
