// What is sent to hide loss: nothing, parity or copies.
#include "common/protocol/parity.hpp"
#include "tests/scenario/game.hpp"

namespace tidepool::testing {
namespace {

using detail::ParityReader;

/// The game wants about three packets a tick.
class Redundancy : public Scenario {
 protected:
  struct Watched {
    double bytes = 0;  ///< Over those on a perfect link.
    int parity_packets = 0;
    double late_ticks = 0;  ///< The fraction in which the mirror was not complete through the tick that had arrived.
  };

  Watched watch(const LinkFaults& faults, std::uint64_t seed = 1) {
    restart(seed);
    Seat& seat = join({.delay = faults.delay});
    spawn_crowd(pawn, 1000);
    rig().rules.ticking = [this] {
      for (const Actor actor : world().actors(pawn)) actor.set_position(actor.position() + anywhere() * 0.002F);
    };
    step(2 * kSecond);
    const auto perfect = static_cast<double>(bytes_during(seat, kSecond));
    rig().set_faults(seat, faults);
    step(10 * kSecond);
    Watched seen;
    seat.loses = [&](std::span<const std::uint8_t> packet) {
      seen.parity_packets += ParityReader::is_parity(packet) ? 1 : 0;
      return false;
    };
    constexpr int kTicks = 20 * kSecond;
    for (int tick = 0; tick < kTicks; ++tick) {
      seen.bytes += static_cast<double>(bytes_during(seat, 1)) / perfect * kSecond / kTicks;
      seen.late_ticks += seat->complete_tick() < seat->tick() - 1 ? 1.0 / kTicks : 0;
    }
    seat.loses = nullptr;
    rig().rules.ticking = nullptr;
    EXPECT_TRUE(settle());
    EXPECT_TRUE(mirrors(seat, pawn));
    EXPECT_EQ(seat->stats().checksum_mismatches, 0);
    return seen;
  }
};

TEST_F(Redundancy, IsNoneWhereARepairIsQuick) {
  const Watched seen = watch({.loss = 0.01});
  EXPECT_EQ(seen.parity_packets, 0);
  EXPECT_LT(seen.bytes, 1.1);
}

TEST_F(Redundancy, IsParityOnALongLinkWithSomeLoss) {
  const Watched seen = watch({.delay = 50ms, .loss = 0.015});
  EXPECT_GT(seen.parity_packets, 200);
  EXPECT_LT(seen.bytes, 1.4);
  // With none it would be about a fifth.
  EXPECT_LT(seen.late_ticks, 0.05);
  // Both sides count the packets that parity rebuilt as lost.
  const ConnectionStats link = rig().server.connections().front();
  EXPECT_GT(static_cast<double>(link.lost_packets), 0.006 * static_cast<double>(link.state_packets));
}

TEST_F(Redundancy, IsCopiesOnABadLink) {
  const Watched seen = watch({.delay = 50ms, .loss = 0.08});
  EXPECT_EQ(seen.parity_packets, 0);
  EXPECT_GT(seen.bytes, 1.8);
}

TEST_F(Redundancy, IsNotParityAgainstBursts) {
  const Watched seen = watch({.delay = 50ms, .loss = 0.02, .loss_burst = 40ms});
  EXPECT_GT(seen.late_ticks, 0);
  EXPECT_LT(seen.parity_packets, 30);
}

TEST(Parity, RebuildsAnyOnePacketOfAGroupInAnyOrder) {
  Random random(1);
  detail::ParityWriter writer;
  ParityReader reader;
  detail::Sequence next = 65'000;
  std::uint64_t lost_so_far = 0;
  for (int round = 0; round < 2000; ++round) {
    std::vector<Bytes> packets(1 + random.below(detail::kMaxParityGroup));
    for (Bytes& packet : packets) {
      packet = {3, static_cast<std::uint8_t>(next), static_cast<std::uint8_t>(next >> 8)};
      for (std::uint32_t size = random.below(1100); size > 0; --size)
        packet.push_back(static_cast<std::uint8_t>(random.below(256)));
      writer.add(next++, 1, packet);
    }
    const auto at = packets.begin() + random.below(static_cast<std::uint32_t>(packets.size()));
    const Bytes lost = *at;
    packets.erase(at);
    // The reader keeps nothing until the first parity has come.
    const auto place = round == 0 ? 0 : random.below(static_cast<std::uint32_t>(packets.size()) + 1);
    const detail::ByteView parity = writer.finish();
    packets.emplace(packets.begin() + place, parity.begin(), parity.end());
    for (const Bytes& packet : packets) {
      const detail::ByteView rebuilt = reader.take(packet);
      ASSERT_EQ(Bytes(rebuilt.begin(), rebuilt.end()), &packet == &packets.back() ? lost : Bytes());
    }
    // One that was only late is no loss.
    if (round % 2 == 0) reader.take(lost);
    lost_so_far += round % 2 == 0 ? 0U : 1U;
  }
  EXPECT_LE(reader.rebuilt(), lost_so_far);
  EXPECT_GE(reader.rebuilt() + 16, lost_so_far);
}

TEST(Parity, OfAGroupThatLostTwoRebuildsNothingWhenTheSequencesComeRound) {
  const auto packet_of = [](int sequence) {
    return Bytes{3, static_cast<std::uint8_t>(sequence), static_cast<std::uint8_t>(sequence >> 8), 7};
  };
  detail::ParityWriter writer;
  ParityReader reader;
  for (int sequence = 0; sequence < 4; ++sequence) writer.add(sequence, 1, packet_of(sequence));
  reader.take(writer.finish());
  for (int sequence = 2; sequence < 70'000; ++sequence)
    ASSERT_TRUE(reader.take(packet_of(sequence)).empty()) << sequence;
}

}  // namespace
}  // namespace tidepool::testing
