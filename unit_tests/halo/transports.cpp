// The ways that ghosts travel, and the choice between them.

#include <chrono>
#include <numeric>
#include <thread>

#include <quarkos/field/copy.hpp>
#include <quarkos/halo/halo.hpp>

#include "field/samples.hpp"
#include "halo/channel.hpp"
#include "halo/route.hpp"

namespace quarkos::test::transports_tests {
namespace {

using testing::HasSubstr;
using Vectors = VectorField<float>;

constexpr plain::Site extents{8, 4, 6, 12};

/// The values of one round.
plain::Vectors values_of(int round) {
  const auto labels = labelled<plain::Vector>(extents, 1);
  return added(labels, round, labels);
}

/// Counts the ghosts that differ from `values` beyond `faces`, or from zero elsewhere.
int wrong_ghosts(const Vectors& field, const plain::Vectors& values, Faces faces) {
  const Mirror got(field);
  int wrong = 0;
  for_each_value(field, field.border(), [&](const Coords& x, const plain::Site& global, int c) {
    Faces beyond;
    for (int axis = 0; axis < 4; ++axis) {
      if (0 <= x[axis] && x[axis] < field.lattice().local_extents()[axis]) continue;
      beyond =
          beyond | Faces::beyond(static_cast<Axis>(axis), x[axis] < 0 ? Side::lower : Side::upper);
    }
    if (Faces{}.contains(beyond)) return;
    if (got.get(x, c) != (faces.contains(beyond) ? values(global, c) : plain::Vector{})) ++wrong;
  });
  return wrong;
}

/// Rounds with other values and other faces, in which one rank after the other is slow to read.
void expect_rounds(const Lattice& lattice, const HaloOptions& options, Faces has) {
  SCOPED_TRACE(describe(lattice));
  const DefaultSpace exec;
  const std::vector<Faces> masks{Faces::all(),
                                 Faces::all(),
                                 Faces::along(Axis::t),
                                 Faces::beyond(Axis::t, Side::lower),
                                 Faces{},
                                 Faces::along(Axis::x) | Faces::along(Axis::z),
                                 Faces::all(),
                                 Faces::all()};
  std::vector<Vectors> sources;
  std::vector<Vectors> borders;
  for (int round = 0; round < static_cast<int>(masks.size()); ++round) {
    sources.push_back(field_from<Vectors>(values_of(round), lattice));
    borders.emplace_back(exec, lattice, FieldOptions{.border = options.below});
  }
  Halo halo(exec, sources[0], options);
  for (int round = 0; round < static_cast<int>(masks.size()); ++round) {
    halo.start(sources[round], masks[round]);
    halo.finish();
    if (round / 3 % lattice.ranks() == lattice.rank())
      std::this_thread::sleep_for(std::chrono::milliseconds(3));
    halo.unpack(borders[round]);
  }
  for (int round = 0; round < static_cast<int>(masks.size()); ++round) {
    const Faces arrived = has.contains(Faces::all())   ? masks[round]
                          : masks[round].contains(has) ? has
                                                       : Faces{};
    EXPECT_EQ(wrong_ghosts(borders[round], values_of(round), arrived), 0) << "round " << round;
  }
}

TEST(Transports, CarryChangingValuesUnderChangingMasks) {
  for (const Lattice& lattice : every_transport(extents)) {
    expect_rounds(lattice, HaloOptions::around({1, 2, 1, 1}, Corners::all), Faces::all());
  }
}

TEST(Transports, NeverOverwriteGhostsThatTravelOneWay) {
  for (const Lattice& any : every_transport(extents)) {
    const Lattice lattice(any.extents(), MPI_COMM_WORLD,
                          {.grid = {1, 1, 1, 0}, .transport = any.transport()});
    expect_rounds(lattice, HaloOptions::beyond(Axis::t, Side::lower),
                  Faces::beyond(Axis::t, Side::lower));
  }
}

TEST(Transports, CarryTimeFacesFromFieldToField) {
  const plain::Site size{8, 4, 16, 12};
  const auto values = labelled<plain::Vector>(size, 1);
  for (const Lattice& any : every_transport(extents)) {
    const Lattice lattice(
        coords_of(size), MPI_COMM_WORLD,
        {.grid = {1, 1, 1, 0}, .forced_halos = {Axis::t}, .transport = any.transport()});
    const auto bare = field_from<Vectors>(values, lattice);
    const std::array fields{Vectors(DefaultSpace{}, lattice, {.border = {0, 0, 0, 2}}),
                            Vectors(DefaultSpace{}, lattice, {.border = {0, 0, 0, 2}})};
    Halo halo(DefaultSpace{}, fields[0]);
    for (const Faces faces : {Faces::beyond(Axis::t, Side::upper), Faces::all()}) {
      for (const Vectors& field : fields) {
        copy(DefaultSpace{}, field, bare);
        halo.exchange(field, faces);
        EXPECT_EQ(wrong_ghosts(field, values, faces), 0) << describe(lattice);
      }
    }
  }
}

TEST(Transports, CanDifferFromFaceToFaceAndSayWhy) {
  const Lattice lattice(coords_of(extents), MPI_COMM_WORLD, {.grid = {1, 1, 1, 0}});
  const HaloOptions options = HaloOptions::around({1, 1, 1, 1}, Corners::all)
                                  .through(Transport::staged, Faces::along(Axis::x))
                                  .through(Transport::pinned, Faces::beyond(Axis::t, Side::lower))
                                  .through(Transport::peer, Faces::beyond(Axis::t, Side::upper));
  expect_rounds(lattice, options, Faces::all());

  const Halo halo(DefaultSpace{}, Vectors(DefaultSpace{}, lattice), options);
  EXPECT_EQ(halo.route(Axis::x, Side::upper).transport, Transport::staged);
  EXPECT_EQ(halo.route(Axis::t, Side::lower).transport, Transport::pinned);
  EXPECT_EQ(halo.route(Axis::t, Side::upper).transport, Transport::peer);
  EXPECT_THAT(halo.route(Axis::t, Side::upper).reason,
              HasSubstr(world_size() == 1 ? "this rank" : "this node"));
  EXPECT_THAT(halo.route(Axis::y, Side::lower).reason, HasSubstr("this rank"));
}

TEST(Transports, FinishAlthoughOneRanksOverlappingWorkThrows) {
  const Lattice lattice(coords_of(extents), MPI_COMM_WORLD, {.transport = Transport::staged});
  const Vectors bordered(DefaultSpace{}, lattice, {.border = {0, 1, 0, 1}});
  Halo halo(DefaultSpace{}, bordered);
  const auto source = field_from<Vectors>(values_of(1), lattice);
  const auto overlap = [&] {
    halo.overlap(
        source, [&] { detail::require(lattice.rank() != 0, "no luck"); }, Faces::along(Axis::t));
  };
  if (lattice.rank() == 0) {
    EXPECT_THAT(overlap, refuses("no luck"));
  } else {
    overlap();
  }
  halo.unpack(bordered);
  EXPECT_EQ(wrong_ghosts(bordered, values_of(1), Faces::along(Axis::t)), 0);
}

TEST(Transports, SharedBuffersCanBeDroppedInAnyOrder) {
  const Lattice lattice(coords_of(extents), MPI_COMM_WORLD, {.transport = Transport::peer});
  const Vectors field(DefaultSpace{}, lattice, {.border = {1, 1, 1, 1}});
  std::array<std::optional<Halo<Vectors>>, 2> halos;
  for (auto& halo : halos) halo.emplace(DefaultSpace{}, field);
  halos[lattice.rank() % 2].reset();
  halos[1 - lattice.rank() % 2].reset();
  copy(DefaultSpace{}, field, field_from<Vectors>(values_of(0), lattice));
  fill_border(DefaultSpace{}, field);
  EXPECT_EQ(wrong_ghosts(field, values_of(0), Faces::all()), 0);
}

TEST(Transports, ARankMayKeepItsHaloAfterTheOthersDropTheLattice) {
  std::optional<Halo<Vectors>> kept;
  {
    const Lattice lattice(coords_of(extents), MPI_COMM_WORLD, {.transport = Transport::peer});
    const Vectors field(DefaultSpace{}, lattice, {.border = {1, 1, 1, 1}});
    copy(DefaultSpace{}, field, field_from<Vectors>(values_of(0), lattice));
    kept.emplace(DefaultSpace{}, field).exchange(field);
    EXPECT_EQ(wrong_ghosts(field, values_of(0), Faces::all()), 0);
    if (lattice.rank() != 0) kept.reset();
  }
  MPI_Barrier(MPI_COMM_WORLD);
}

TEST(Transports, LongMessagesGoInPieces) {
  const Lattice lattice(coords_of(extents), MPI_COMM_WORLD, {.grid = {1, 1, 1, 0}});
  const auto words_of = [](int rank) {
    std::vector<int> words(1000);
    std::iota(words.begin(), words.end(), 1000 * rank);
    return words;
  };
  const std::vector<int> sent = words_of(lattice.rank());
  std::vector<int> received(sent.size());
  const int below = lattice.neighbor({0, 0, 0, -1});
  detail::Channel channel(
      MPI_COMM_WORLD,
      {std::as_bytes(std::span(sent)).data(), std::as_writable_bytes(std::span(received)).data(),
       sent.size() * sizeof(int), lattice.neighbor({0, 0, 0, 1}), below},
      999);
  channel.start();
  channel.wait();
  EXPECT_EQ(received, words_of(below));
}

TEST(Routes, FallBackToStagingAndSayWhy) {
  using detail::Machine;
  using detail::Neighbor;
  const auto expect = [](Neighbor neighbor, const Machine& machine, Transport transport,
                         const char* reason) {
    const Route route = choose_route(Transport::automatic, neighbor, machine);
    EXPECT_EQ(route.transport, transport) << reason;
    EXPECT_THAT(route.reason, HasSubstr(reason));
  };
  expect(Neighbor::this_node, {}, Transport::direct, "host memory");
  expect(Neighbor::this_node, {true, false}, Transport::peer, "on this node");
  expect(Neighbor::other_node, {true, true}, Transport::direct, "MPI is GPU-aware");
  expect(Neighbor::other_node, {true, false}, Transport::staged, "not GPU-aware");
  expect(Neighbor::other_node, {true}, Transport::staged, "cannot say");
  expect(Neighbor::other_node, {true, true, true}, Transport::staged, "cudaMallocAsync");
  const Machine isolated{true, false, false, "no handles"};
  expect(Neighbor::this_node, isolated, Transport::staged, "no handles");

  EXPECT_THAT([&] { choose_route(Transport::peer, Neighbor::this_node, isolated); },
              refuses("no handles"));
  EXPECT_THAT([&] { choose_route(Transport::direct, Neighbor::other_node, isolated); },
              refuses("GPU-aware"));
  EXPECT_EQ(choose_route(Transport::direct, Neighbor::other_node, {true}).transport,
            Transport::direct);
}

}  // namespace
}  // namespace quarkos::test::transports_tests
