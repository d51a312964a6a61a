// Reading a cached gauge file with its checksum, beside a plain read of the same file.

#include <fcntl.h>
#include <unistd.h>

#include <filesystem>
#include <string>

#include <quarkos/io/gauge_file.hpp>

#include "support/fields.hpp"

namespace quarkos::perf {
namespace {

/// Random links in single precision, in a file in the working folder.
class SampleFile {
 public:
  SampleFile(const Lattice& lattice, FileFormat format) : m_owner(lattice.rank() == 0) {
    int process = getpid();
    MPI_Bcast(&process, 1, MPI_INT, 0, MPI_COMM_WORLD);
    m_path = "perf_io-" + std::to_string(process) + ".tmp";
    write_gauge(DefaultSpace{}, random_links<float>(lattice), m_path, format);
  }
  SampleFile(const SampleFile&) = delete;
  SampleFile& operator=(const SampleFile&) = delete;
  ~SampleFile() {
    if (m_owner) unlink(m_path.c_str());
  }

  const std::filesystem::path& path() const { return m_path; }

 private:
  bool m_owner;
  std::filesystem::path m_path;
};

void count_file_bytes(benchmark::State& state, const SampleFile& file) {
  state.counters["file_bytes"] = {static_cast<double>(std::filesystem::file_size(file.path())),
                                  benchmark::Counter::kIsIterationInvariantRate};
  MPI_Barrier(MPI_COMM_WORLD);  // before rank 0 removes the file
}

enum Memory { small_buffer, new_array };

/// Each rank reads its part of the bytes: through one small buffer, as `cat` does, or into newly
/// allocated memory that holds them all.
template <Memory Into>
void plain_read(benchmark::State& state) {
  const Lattice& lattice = plain_lattice();
  const SampleFile file(lattice, FileFormat::milc);
  const auto part = static_cast<off_t>(std::filesystem::file_size(file.path()) / lattice.ranks());
  const off_t room = Into == small_buffer ? 1 << 17 : part;
  measure(state, [&] {
    const auto buffer = detail::allocate<char, Kokkos::HostSpace>("plain_read", room);
    const int descriptor = open(file.path().c_str(), O_RDONLY);
    for (off_t done = 0; done < part;) {
      const ssize_t count = pread(descriptor, buffer.data() + done % room, room - done % room,
                                  lattice.rank() * part + done);
      detail::require(count > 0, "plain_read: cannot read ", file.path());
      done += count;
    }
    close(descriptor);
    shared_context()->declare({0, static_cast<double>(part)});
  });
  count_file_bytes(state, file);
}

template <FileFormat Format, class Real>
void read_into_field(benchmark::State& state) {
  const DefaultSpace exec;
  const Lattice& lattice = plain_lattice();
  const SampleFile file(lattice, Format);
  const LinkField<Real> links(exec, lattice);
  measure(state, [&] { read_gauge(exec, links, file.path()); });
  count_file_bytes(state, file);
}

/// With the allocation and first touch of the field.
template <FileFormat Format, class Real>
void read_new_field(benchmark::State& state) {
  const DefaultSpace exec;
  const Lattice& lattice = plain_lattice();
  const SampleFile file(lattice, Format);
  measure(state, [&] { read_gauge<Real>(exec, lattice, file.path()); });
  count_file_bytes(state, file);
}

QUARKOS_BENCHMARK(plain_read<small_buffer>);
QUARKOS_BENCHMARK(read_into_field<FileFormat::milc, double>);
QUARKOS_BENCHMARK(read_into_field<FileFormat::milc, float>);
QUARKOS_BENCHMARK(read_into_field<FileFormat::ildg, double>);
QUARKOS_BENCHMARK(read_into_field<FileFormat::nersc, double>);
QUARKOS_BENCHMARK(plain_read<new_array>);
QUARKOS_BENCHMARK(read_new_field<FileFormat::milc, double>);

}  // namespace
}  // namespace quarkos::perf
