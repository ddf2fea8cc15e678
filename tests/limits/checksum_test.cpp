// A mirror that has gone wrong finds out, and is put right.
#include "tests/limits/hostile_client.hpp"

namespace tidepool::testing {
namespace {

using namespace std::chrono_literals;

constexpr PoolId kRocks{"Rock"};
constexpr Field<int> kMass{kRocks, "mass"};
constexpr Field<std::uint64_t> kNoise{kRocks, "noise"};
constexpr LinkFaults kRoughLink{.delay = 40ms, .jitter = 60ms, .loss = 0.3, .duplication = 0.1, .reordering = 0.2};

Schema quarry_schema() {
  Schema schema;
  schema.field<int>(schema.pool("Rock", {.size = 400}), "mass", {.max = 100});
  schema.field<std::uint64_t>(kRocks, "noise");
  return schema;
}

/// One array, in which one rock keeps changing and the other lies still.
struct Quarry {
  explicit Quarry(std::uint64_t seed) : rig(quarry_schema(), {}, seed) {
    rig.rules.ticking = [this] { busy.set(kNoise, rig.world().random().next()); };
  }

  Rig rig;
  Actor busy = *rig.world().activate(kRocks);
  Actor still = *rig.world().activate(kRocks);
  Seat& seat = rig.join();
};

struct Slip {
  const char* name;
  /// Done in one tick: to the true server, and to a twin whose packets the client gets instead.
  void (*truth)(Quarry&);
  void (*lie)(Quarry&);
};

void PrintTo(const Slip& slip, std::ostream* out) { *out << slip.name; }

void leave_alone(Quarry& /*quarry*/) {}
void add_rock(Quarry& quarry) { ASSERT_TRUE(quarry.rig.world().activate(kRocks)); }

const std::vector<Slip> kSlips{
    {"WrongField", [](Quarry& it) { it.still.set(kMass, 5); }, [](Quarry& it) { it.still.set(kMass, 6); }},
    {"WrongPlace",
     [](Quarry& it) {
       it.still.teleport({{9, 9, 0}});
     },
     leave_alone},
    {"LostActivation", add_rock, leave_alone},
    {"LostRemoval", [](Quarry& it) { it.still.deactivate(); }, leave_alone},
    {"FalseRemoval", leave_alone, [](Quarry& it) { it.still.deactivate(); }},
};

bool agrees(Quarry& quarry) {
  if (!has_pool(quarry.seat.client, quarry.rig.world(), kRocks)) return false;
  return !quarry.still.active() || quarry.seat->find(quarry.still.id())->get(kMass) == quarry.still.get(kMass);
}

void mislead(Quarry& quarry, const Slip& slip) {
  Quarry twin(1);
  slip.truth(quarry);
  slip.lie(twin);
  quarry.rig.step_and_withhold(quarry.seat);
  quarry.rig.deliver(quarry.seat, twin.rig.step_and_withhold(twin.seat));
  quarry.rig.step(10);
}

class Checksums : public ::testing::TestWithParam<Slip> {};

TEST_P(Checksums, FindAWrongMirrorAndRepairItAndBothSidesCountIt) {
  Quarry quarry(1);
  mislead(quarry, GetParam());
  ASSERT_FALSE(agrees(quarry));
  quarry.rig.step(300);
  EXPECT_TRUE(agrees(quarry));
  EXPECT_EQ(quarry.seat->stats().checksum_mismatches, 1U);
  EXPECT_EQ(quarry.seat->stats().doubted_arrays, 0U);
  EXPECT_GT(quarry.seat->stats().checksums, 3U);
  EXPECT_EQ(quarry.rig.server.stats().checksum_mismatches, 1U);
  EXPECT_EQ(quarry.seat.story(quarry.busy.id()).find("remove"), std::string::npos);
  quarry.rig.rules.ticking = nullptr;
  EXPECT_TRUE(quarry.rig.settle());
}

TEST_P(Checksums, RepairOverALinkThatLosesReportsAndAnswersWhetherOrNotTheGameGoesStill) {
  for (std::uint64_t seed = 1; seed <= 10; ++seed) {
    SCOPED_TRACE(seed);
    Quarry quarry(seed);
    mislead(quarry, GetParam());
    quarry.rig.set_faults(quarry.seat, kRoughLink);
    ASSERT_TRUE(quarry.rig.step_until([&] { return quarry.seat->stats().checksum_mismatches > 0; }));
    if (seed % 2 == 0) quarry.rig.rules.ticking = nullptr;
    ASSERT_TRUE(quarry.rig.step_until([&] { return quarry.seat->stats().doubted_arrays == 0; }));
    quarry.rig.rules.ticking = nullptr;
    ASSERT_TRUE(quarry.rig.settle());
    EXPECT_TRUE(agrees(quarry));
    EXPECT_EQ(quarry.seat->stats().checksum_mismatches, 1U);
  }
}

INSTANTIATE_TEST_SUITE_P(Each, Checksums, ::testing::ValuesIn(kSlips));

TEST(Checksum, NeverDisagreesWithASoundMirror) {
  const fuzz::Game& game = fuzz::Game::get();
  for (const std::uint32_t budget : {0U, 2000U}) {
    GameConfig config = game.config;
    config.settings = {.budget_bytes_per_second = budget, .cell_size = 20, .checksum_spacing = 1};
    Rig rig(game.schema, config);
    Random random(budget);
    rig.rules.ticking = [&] { game.stir(rig.world(), random); };
    for (const LinkFaults& faults : {LinkFaults{}, kRoughLink}) rig.join(faults).keeps_heard = false;
    rig.play(30, 30, [&] {
      for (Seat& seat : rig.seats) game.play(seat.client, random);
    });
    for (Seat& seat : rig.seats) {
      EXPECT_GT(seat->stats().checksums, 200U);
      EXPECT_EQ(seat->stats().checksum_mismatches, 0U);
    }
  }
}

TEST(Checksum, AddsUnderOnePercentToArraysOfAnySize) {
  const auto bytes_with = [](int rocks, std::uint32_t spacing) {
    Rig rig(quarry_schema(), {.settings = {.checksum_spacing = spacing}});
    for (int i = 0; i < rocks; ++i) (void)rig.world().activate(kRocks);
    Seat& seat = rig.join();
    seat.keeps_heard = false;
    rig.rules.ticking = [&] {
      for (const Actor rock : rig.world().actors(kRocks)) rock.set(kNoise, rig.world().random().next());
    };
    rig.step(200);
    EXPECT_EQ(seat->stats().checksums > 0, spacing > 0);
    return static_cast<double>(seat->stats().bytes_received);
  };
  for (const int rocks : {1, 4, 100})
    EXPECT_LT(bytes_with(rocks, ServerSettings().checksum_spacing), 1.01 * bytes_with(rocks, 0)) << rocks;
}

TEST(Checksum, AClientThatCriesWolfGetsFourArraysASecond) {
  Rig rig(quarry_schema());
  for (int i = 0; i < 400; ++i) ASSERT_TRUE(rig.world().activate(kRocks));
  HostileClient hostile(rig);
  hostile.join();
  hostile.on_state = [&](detail::ByteView packet) {
    detail::ByteReader in(packet);
    const detail::Sequence sequence = detail::read_header(in, 0, 0)->sequence;
    hostile.send({{{{sequence, sequence}}}, 1});
  };
  for (int tick = 0; tick < 300; ++tick) {
    hostile.poll();
    for (std::uint32_t handle = 0; handle < 10; ++handle) hostile.report({handle, rig.world().tick()});
    rig.step();
  }
  EXPECT_THAT(rig.server.stats().checksum_mismatches, ::testing::AllOf(::testing::Gt(20U), ::testing::Le(44U)));
  EXPECT_GE(rig.server.stats().excess_packets, 3000U - 44);
}

}  // namespace
}  // namespace tidepool::testing
