// What big servers and load tests use: packet workers, and clients with no mirror.
#include "tests/scenario/game.hpp"
#include "tidepool/levels.hpp"

namespace tidepool::testing {
namespace {

/// The state packets of each of twelve clients, on bad links and a small budget, through the end of a match.
std::vector<Bytes> packets_with(std::uint32_t packet_threads) {
  const Game game;
  Rig rig(game.schema, {.settings = {.budget_bytes_per_second = 20'000}}, 1, {.packet_threads = packet_threads});
  std::vector<Bytes> all(12);
  for (Bytes& bytes : all) {
    rig.dial(&bytes == all.data() ? kSlowLink : kBadLink).loses = [&bytes](std::span<const std::uint8_t> packet) {
      bytes.insert(bytes.end(), packet.begin(), packet.end());
      return false;
    };
  }
  Random random(1);
  const auto nearby = [&](float reach) {
    return Vec3{random.between(-reach, reach), random.between(-reach, reach), 0};
  };
  for (int tick = 0; tick < 6 * kSecond; ++tick) {
    for (int i = 0; i < 3; ++i) (void)rig.world().activate(game.pawn, {.transform = {.position = nearby(150)}});
    for (const Actor actor : rig.world().actors(game.pawn)) actor.set_position(actor.position() + nearby(0.2F));
    if (tick == 4 * kSecond) rig.world().levels().reset_match();
    rig.step();
  }
  EXPECT_GT(rig.server.stats().repairs, 0);
  EXPECT_GT(rig.server.stats().deferred_frames, 0);
  return all;
}

TEST(PacketWorkers, GiveEachClientTheSameBytes) {
  const std::vector<Bytes> alone = packets_with(0);
  EXPECT_GT(alone.back().size(), 10'000);
  EXPECT_TRUE(packets_with(1) == alone);
  EXPECT_TRUE(packets_with(3) == alone);
}

using NoMirror = Scenario;

TEST_F(NoMirror, CostsTheServerTheSameBytesAndKeepsNothing) {
  Seat &full = join(kSlowLink), &light = join(kSlowLink, {.mirror = false});
  step(2 * kSecond);
  const std::uint64_t full_before = full->stats().bytes_received, light_before = light->stats().bytes_received;
  spawn_crowd(pawn, 300);
  ASSERT_TRUE(settle());
  EXPECT_TRUE(mirrors(full, pawn));
  EXPECT_EQ(light->stats().bytes_received - light_before, full->stats().bytes_received - full_before);
  EXPECT_EQ(light->complete_tick(), full->complete_tick());
  EXPECT_EQ(light->stats().lives, 0);
}

}  // namespace
}  // namespace tidepool::testing
