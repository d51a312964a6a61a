#include <fstream>
#include <sstream>

#include <quarkos/gauge/unitary.hpp>
#include <quarkos/io/npy.hpp>
#include <quarkos/kernel/random.hpp>

#include "cli/bytes_needed.hpp"
#include "cli/commands.hpp"
#include "cli/memory.hpp"
#include "io/fixture.hpp"

namespace quarkos::cli {
namespace {

namespace fs = std::filesystem;
namespace tools = Kokkos::Tools::Experimental;
using test::refuses;

/// The most that Kokkos held in the fields' memory, but for the buffers of files and of sums.
double peak_bytes_of(const std::function<void()>& work) {
  static double held;
  static double peak;
  held = peak = 0;
  static constexpr auto counted = [](Kokkos::Tools::SpaceHandle space, std::string_view label) {
    return std::string_view(space.name) == Exec::memory_space::name() &&
           label.starts_with("quarkos::") && !label.starts_with("quarkos::io") &&
           label != "quarkos::small_scratch" && label != "quarkos::sums";
  };
  tools::set_allocate_data_callback(
      [](Kokkos::Tools::SpaceHandle space, const char* label, const void*, std::uint64_t bytes) {
        if (counted(space, label)) peak = std::max(peak, held += static_cast<double>(bytes));
      });
  tools::set_deallocate_data_callback(
      [](Kokkos::Tools::SpaceHandle space, const char* label, const void*, std::uint64_t bytes) {
        if (counted(space, label)) held -= static_cast<double>(bytes);
      });
  work();
  tools::set_allocate_data_callback(nullptr);
  tools::set_deallocate_data_callback(nullptr);
  return peak;
}

class Memory : public test::WithFolder {
 protected:
  static constexpr int components = 12;
  /// Large enough that its halos are more than their padding.
  const Lattice lattice{{8, 6, 4, 12}, MPI_COMM_WORLD};

  void write_inputs() const {
    const LinkField<double> links(exec, lattice);
    fill_random_links(exec, links, 1, 0.2);
    write_npy(exec, links, folder / "links");
    const auto write = [&](const auto& field, const char* name) {
      fill_gaussian(exec, field, 1);
      write_npy(exec, field, folder / name);
    };
    write(VectorField<double>(exec, lattice), "vector");
    write(VectorField<double>(exec, lattice, {.components = components}), "vectors");
    write(SpinorField<double>(exec, lattice, {.components = components}), "spinors");
  }

  /// A word that starts with @ names a file in the folder.
  CommandLine parse(const std::string& line) const {
    std::vector<std::string> words;
    // Between ranks that share a GPU, the default's inboxes are not Kokkos' to count.
    std::istringstream text(line + " --no-tuning" + (on_host ? "" : " --transport pinned"));
    for (std::string word; text >> word;) {
      words.push_back(word.starts_with('@') ? (folder / word.substr(1)).string() : word);
    }
    CommandLine parsed = parse_command_line(words, "");
    parsed.common.context = std::make_shared<Context>(parsed.common.kernels);
    return parsed;
  }

  void expect_just_below(double estimate, const std::function<void()>& work) const {
    const double peak = peak_bytes_of(work);
    EXPECT_LE(estimate, peak);
    // Halos pad their faces, which counts only on a lattice as small as this.
    EXPECT_GE(estimate, (lattice.ranks() == 1 ? 0.85 : 0.65) * peak);
  }

  template <class Command, class... Components>
  void expect_estimate(const std::string& line, Components... count) const {
    const auto in_precision = [&](auto format, const char* precision) {
      SCOPED_TRACE(testing::Message() << line << " in " << precision);
      const CommandLine parsed = parse(line + " --precision " + precision);
      const auto& command = std::get<Command>(parsed.command);
      expect_just_below(bytes_needed<typename decltype(format)::type>(command, lattice, count...),
                        [&] { run(command, parsed.common); });
    };
    in_precision(std::type_identity<double>{}, "double");
    in_precision(std::type_identity<float>{}, "single");
    if constexpr (std::is_same_v<Command, Apply>) in_precision(std::type_identity<Half>{}, "half");
  }
};

TEST_F(Memory, EstimatesLieJustBelowThePeaks) {
  write_inputs();
  const std::string twelve = "1.0,2,3,4,5,6,7,8,9,10,11,12";
  std::string many = twelve;
  for (int i = 0; i < 9; ++i) many += ',' + twelve;
  expect_estimate<Smear>("smear @links --fat @out");
  expect_estimate<Force>("force @links --out @out");
  expect_estimate<Force>("force @links --check");
  expect_estimate<Force>("force @links --vectors @vectors --residues " + twelve);
  expect_estimate<GaugeForce>("gauge-force @links --beta 6 --out @out");
  expect_estimate<GaugeForce>("gauge-force @links --beta 6 --weights 1,0.1,0");
  expect_estimate<Apply>("apply @links --operator hisq --in @vectors --out @out", components);
  expect_estimate<Apply>("apply @links --operator wilson --in @spinors --out @out", components);
  expect_estimate<Solve>("solve @links --source @vector --out @out --masses 2", 1);
  expect_estimate<Solve>("solve @links --source @vectors --out @out --masses 2.0,3.0", components);
  expect_estimate<Solve>(
      "solve @links --source @vector --out @out --tolerance 0.01 --masses " + many, 1);
}

TEST_F(Memory, EstimatesForFilesLieJustBelowThePeaks) {
  if (lattice.ranks() > 1) GTEST_SKIP() << "they leave out halos, which dwarf so small a field";
  write_inputs();
  for (const FileFormat format : {FileFormat::ildg, FileFormat::openqcd}) {
    const double estimate = bytes_needed<double>(std::vector{format}, lattice);
    const CommandLine line =
        parse(std::string("convert @links @out --overwrite --format ") + to_string(format));
    const auto& convert = std::get<Convert>(line.command);
    expect_just_below(estimate, [&] { run(convert, line.common); });
    expect_just_below(estimate, [&] { run(Info{convert.out}, line.common); });
  }
}

TEST_F(Memory, RanksShareALimitOnlyIfTheyDrawOnItTogether) {
  const double ranks = lattice.ranks();
  const std::vector<MemoryLimit> shared{{"the shared limit", "all", 2e9 * ranks}};
  require_memory(2e9, shared);
  EXPECT_THAT([&] { require_memory(2.5e9, shared); }, refuses("the shared limit leaves"));

  // Only the last rank is short, and all hear of it.
  const bool is_last = lattice.rank() + 1 == ranks;
  const std::vector<MemoryLimit> own{
      {is_last ? "the last" : "another", std::to_string(lattice.rank()), is_last ? 2e9 : 9e9}};
  require_memory(2e9, own);
  EXPECT_THAT([&] { require_memory(3e9, own); },
              testing::AllOf(refuses("needs " + std::to_string(3 * lattice.ranks()) + " GB"),
                             refuses("the last leaves 2 GB")));
}

TEST_F(Memory, LimitsComeFromTheNodeTheControlGroupsAndTheProcess) {
  const fs::path root = folder / std::to_string(lattice.rank());
  const auto put = [&](const char* name, const char* text) {
    fs::create_directories((root / name).parent_path());
    std::ofstream(root / name) << text;
  };
  const auto available = [&] {
    std::vector<double> bytes;
    for (const MemoryLimit& limit : host_memory_limits(root))
      bytes.push_back(limit.available_bytes);
    return bytes;
  };
  EXPECT_THAT(available(), testing::IsEmpty());
  put("proc/meminfo", "MemTotal: 900 kB\nMemFree: 1 kB\nMemAvailable:     10 kB\n");
  put("proc/self/cgroup", "5:cpu:/other\n4:memory:/old\n0::/job/task\n");
  put("sys/fs/cgroup/memory/old/memory.limit_in_bytes", "5000\n");
  put("sys/fs/cgroup/memory/old/memory.stat", "rss 1\ntotal_cache 900\ntotal_rss 1000\n");
  put("sys/fs/cgroup/job/task/memory.max", "max\n");
  put("sys/fs/cgroup/job/memory.max", "8000\n");
  put("sys/fs/cgroup/job/memory.stat", "anon_thp 7\nanon 2000\nfile 5000\n");
  put("proc/self/limits",
      "Max data size  unlimited  unlimited  bytes\nMax address space  4096  unlimited  bytes\n");
  put("proc/self/status", "VmPeak:\t 3 kB\nVmSize:\t 1 kB\n");
  EXPECT_THAT(available(), testing::ElementsAre(10240, 4000, 6000, 3072));
}

}  // namespace
}  // namespace quarkos::cli
