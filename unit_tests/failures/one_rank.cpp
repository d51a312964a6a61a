// What goes wrong on one rank must be the same error on all. A rank that went on alone would fail
// or hang the test.

#include <cmath>
#include <cstdint>
#include <new>
#include <string_view>

#include <quarkos/quarkos.hpp>

#include "io/fixture.hpp"

namespace quarkos::test {

struct Square {
  KOKKOS_FUNCTION auto operator()(const auto& x, const auto& v) const { return norm2(v(x)); }
};

namespace {

/// While it lives, the library's allocation after the first `granted` fails on the last rank.
/// Kokkos reports each one to its tools, in any memory space, so this works on a GPU too.
class FailingAllocation {
 public:
  FailingAllocation(const Lattice& lattice, int granted) {
    remaining = granted;
    if (lattice.rank() == lattice.ranks() - 1) set_callback(count);
  }
  ~FailingAllocation() { set_callback(nullptr); }

  /// Collective.
  static bool has_struck() {
    MPI_Bcast(&remaining, 1, MPI_INT, world_size() - 1, MPI_COMM_WORLD);
    return remaining < 0;
  }

 private:
  static constexpr auto set_callback = Kokkos::Tools::Experimental::set_allocate_data_callback;

  static void count(Kokkos::Tools::SpaceHandle, const char* label, const void*, std::uint64_t) {
    if (std::string_view(label).starts_with("quarkos::") && remaining-- == 0)
      throw std::bad_alloc();
  }

  static inline int remaining = 0;
};

class OneRank : public WithFolder {
 protected:
  /// Runs `work` once for each of its allocations, with that one failing.
  template <class Work>
  void expect_every_allocation_to_fail_cleanly(const Work& work) const {
    for (int granted = 0;; ++granted) {
      const FailingAllocation failing(split, granted);
      std::string complaint;
      try {
        work();
      } catch (const Error& error) {
        complaint = error.what();
      }
      if (!FailingAllocation::has_struck()) {
        EXPECT_EQ(complaint, "");
        EXPECT_GT(granted, 0);
        return;
      }
      EXPECT_THAT(complaint, testing::ContainsRegex("could not allocate [0-9]+ bytes"))
          << "at allocation " << granted;
    }
  }

  /// With halos on one rank too. Untuned, as the tuner does without memory that it cannot get.
  const Lattice split{{2, 2, 2, 12},
                      MPI_COMM_WORLD,
                      {.forced_halos = {Axis::t},
                       .context = std::make_shared<Context>(ContextOptions{.tuning = false})}};
  const LinkField<double> links =
      field_from<LinkField<double>>(plain::random_su3({2, 2, 2, 12}, 4, 1), split);
  const VectorField<double> vector =
      field_from<VectorField<double>>(plain::random_vectors({2, 2, 2, 12}, 1, 2), split);
  const MomentumField<double> momentum{exec, split};
};

TEST_F(OneRank, RunsOutOfMemoryInTheHisqForce) {
  expect_every_allocation_to_fail_cleanly([&] {
    Hisq<double> hisq(exec, split);
    hisq.smear(links);
    hisq.add_force(momentum, {{.vector = vector, .residue = 1}}, 1);
  });
}

TEST_F(OneRank, RunsOutOfMemoryInTheGaugeForce) {
  expect_every_allocation_to_fail_cleanly([&] {
    GaugeAction<double> action(exec, split);
    const GaugeCouplings couplings{.beta = 6, .rectangle = -0.05};
    action.value(links, couplings);
    action.add_force(momentum, links, couplings);
  });
}

TEST_F(OneRank, RunsOutOfMemoryInASum) {
  expect_every_allocation_to_fail_cleanly(
      [&] { sum_slices(exec, "test::square", split, Axis::t, read(vector), Square{}); });
}

TEST_F(OneRank, RunsOutOfMemoryInASolve) {
  Hisq<double> hisq(exec, split);
  hisq.smear(links);
  const VectorField<double> solution(exec, split);
  expect_every_allocation_to_fail_cleanly([&] {
    StaggeredDslash<double> dslash(exec, hisq.fat_links(), hisq.long_links());
    StaggeredSolver(dslash).solve(solution, vector, /*mass=*/10, {.tolerance = 1e-3});
  });
}

TEST_F(OneRank, RunsOutOfMemoryWithAFile) {
  file_with("old");
  expect_every_allocation_to_fail_cleanly([&] {
    on_first_rank([&] {
      EXPECT_THAT(names_in(folder), testing::ElementsAre("file"));
      EXPECT_EQ(contents_of(path), "old");
    });
    write_gauge(exec, links, path, FileFormat::nersc);
  });
  expect_every_allocation_to_fail_cleanly([&] { read_gauge<double>(exec, split, path); });
}

TEST_F(OneRank, GivesTheHisqForceABadArgumentAndThePlanStillWorks) {
  Hisq<double> hisq(exec, split);
  hisq.smear(links);
  const bool last = split.rank() == split.ranks() - 1;
  const auto adding = [&](const VectorField<double>& from, double residue) {
    return [&, residue] { hisq.add_force(momentum, {{.vector = from, .residue = residue}}, 1); };
  };
  const VectorField<double> elsewhere(exec, lattice);
  EXPECT_THAT(adding(vector, last ? NAN : 1), refuses("a residue is nan"));
  EXPECT_THAT(adding(last ? elsewhere : vector, 1), refuses("another Lattice"));
  EXPECT_EQ(norm2(exec, momentum), 0);
  adding(vector, 1)();
  EXPECT_GT(norm2(exec, momentum), 0);
}

TEST(Memory, AFieldBeyondAnyMachineSaysHowMuchItNeeds) {
  const Lattice lattice({192, 192, 128, 128}, MPI_COMM_SELF);
  const FieldOptions options{.components = 4096};
  const std::size_t bytes = sizeof(double) * SpinorField<double>::required_size(lattice, options);
  EXPECT_THAT([&] { SpinorField<double>(DefaultSpace(), lattice, options); },
              refuses(detail::concatenate("could not allocate ", bytes, " bytes")));
}

}  // namespace
}  // namespace quarkos::test
