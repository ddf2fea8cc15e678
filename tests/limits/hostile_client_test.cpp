// Clients that keep no rule, over the in-memory link in virtual time.
#include <list>

#include "common/protocol/event_record.hpp"
#include "common/protocol/input_batch.hpp"
#include "common/protocol/parity.hpp"
#include "tests/limits/hostile_client.hpp"

namespace tidepool::testing {
namespace {

constexpr PoolId kCratePool{"Crate"};

class HostileClients : public ::testing::Test {
 protected:
  void step(int ticks = 1) {
    for (; ticks > 0; --ticks) {
      for (HostileClient& hostile : hostiles) hostile.poll();
      rig.step();
    }
  }
  HostileClient& joined_hostile() {
    hostiles.emplace_back(rig).join();
    return hostiles.back();
  }
  static const Disconnect* goodbye_of(const HostileClient& hostile) {
    return hostile.goodbye ? &*hostile.goodbye : nullptr;
  }

  /// Sixteen sound inputs.
  Bytes input_batch() {
    const auto catalog = *detail::Catalog::create(rig.world().manifest());
    const detail::NumberedInput input{.words = catalog->input(0).initial};
    detail::BitWriter bits;
    detail::write_batch_header(bits, {.count = 16, .match = 1});
    for (int i = 0; i < 16; ++i) detail::write_input(bits, catalog->input(0), input, i > 0 ? &input : nullptr);
    return {bits.bytes().begin(), bits.bytes().end()};
  }

  /// A short-lived connection that does one wrong thing.
  void misbehave(HostileClient& hostile, const std::vector<Bytes>& overheard) {
    switch (random.below(5)) {
      case 0:
        hostile.send(Channel::control, junk(random, random.below(200)));
        break;
      case 1:
        hostile.send(Channel::control, Bytes(detail::kMaxClientMessageBytes + 1, 1));
        break;
      case 2:
        hostile.send(Channel::state, junk(random, random.below(1200)));
        break;
      case 3:
        for (const Bytes& message : overheard) hostile.send(Channel::control, message);
        break;
      default:
        break;
    }
  }

  const fuzz::Game& game = fuzz::Game::get();
  Rig rig{game.schema, roomy_game()};
  Random random{1};
  std::list<HostileClient> hostiles;
};

TEST_F(HostileClients, AllAtOnceLeaveHonestClientsPlayingAndMemoryFlat) {
  rig.rules.ticking = [&] { game.stir(rig.world(), random); };
  Seat& early = rig.dial();
  std::vector<Bytes> overheard, overheard_state;
  rig.link.set_tap([&](PeerId peer, Direction direction, Channel channel, detail::ByteView bytes) {
    std::vector<Bytes>& kept = channel == Channel::control ? overheard : overheard_state;
    if (peer == early.peer && direction == Direction::to_server && kept.size() < 20)
      kept.emplace_back(bytes.begin(), bytes.end());
    return true;
  });
  early.keeps_heard = false;
  const HostileClient& deaf = joined_hostile();
  const HostileClient& flooder = joined_hostile();
  const Bytes batch = input_batch();
  std::uint16_t number = 0;
  const auto assault = [&](int ticks) {
    for (int tick = 0; tick < ticks; ++tick) {
      for (int i = 0; i < 100; ++i) flooder.send({}, detail::InputRecord{0, number += 16, batch});
      for (const Bytes& packet : overheard_state)
        rig.link.inject(early.peer, Direction::to_server, Channel::state, packet);
      if (hostiles.size() > 60) hostiles.erase(std::next(hostiles.begin(), 2));
      if (hostiles.size() > 4) misbehave(*std::prev(hostiles.end(), 2), overheard);
      hostiles.emplace_back(rig).poll();
      for (Seat& seat : rig.seats) game.play(seat.client, random);
      step();
    }
  };
  assault(300);
  Seat& late = rig.dial();
  late.keeps_heard = false;
  // The game's pages take this long to reach their high water. The link's own record of 900 connections is 0.4 MiB.
  assault(2700);
  const std::ptrdiff_t before = heap_bytes();
  assault(900);
  EXPECT_LT(heap_bytes() - before, kMiB);
  EXPECT_FALSE(deaf.closed || flooder.closed);
  EXPECT_GT(rig.server.stats().excess_packets, 10'000U);
  EXPECT_GT(rig.world().stats().dropped_inputs, 100'000U);

  rig.rules.ticking = nullptr;
  for (int i = 0; i < 5; ++i) ASSERT_TRUE(rig.world().activate(kCratePool, {.transform = {{5, 5, 1}}}));
  assault(5);
  for (Seat* seat : {&early, &late}) {
    EXPECT_EQ((*seat)->state(), ConnectionState::joined);
    EXPECT_TRUE(has_pool(seat->client, rig.world(), kCratePool));
  }
}

TEST_F(HostileClients, ThatNeverSayHelloMakeWayForThoseThatDo) {
  for (int i = 0; i < 100; ++i) {
    hostiles.emplace_back(rig);
    if (i % 4 == 0) step();
  }
  step(3);
  Seat& honest = rig.dial();
  step(6);
  EXPECT_EQ(honest->state(), ConnectionState::joined);
  EXPECT_TRUE(ended_as(goodbye_of(hostiles.front()), DisconnectReason::server_full, "has not said hello"));
  EXPECT_EQ(rig.server.stats().crowded_out, 101U - (16 + 16));
  step(300);
  EXPECT_TRUE(ended_as(goodbye_of(hostiles.back()), DisconnectReason::timed_out, "no hello came within 10 s"));
}

TEST_F(HostileClients, ThatFloodHarmlessReliableMessagesAreToldTheRate) {
  const HostileClient& hostile = joined_hostile();
  const Bytes ready = detail::encode(detail::Ready{1});
  const auto flood = [&](int count) {
    for (; count > 0; --count) hostile.send(Channel::control, ready);
    step(2);
  };
  flood(8000);
  EXPECT_FALSE(hostile.goodbye);
  flood(500);
  EXPECT_TRUE(ended_as(goodbye_of(hostile), DisconnectReason::overloaded, "over 200 reliable messages a second"));
}

TEST_F(HostileClients, AreNotConfusedWithOneThatAnswersAFloodOfEvents) {
  rig.resumes = true;
  Seat& seat = rig.join();
  seat.keeps_heard = false;
  const Bytes receipt = detail::encode(detail::Received{0});
  // It has all but spent its burst, so from here on only its rate and its receipts count.
  for (int i = 0; i < 8000; ++i) rig.link.inject(seat.peer, Direction::to_server, Channel::control, receipt);
  rig.rules.ticking = [&] {
    for (int i = 0; i < 2000; ++i) (void)rig.world().send(game.told, {std::string(32, 'x')});
  };
  rig.step(30);
  EXPECT_EQ(seat->state(), ConnectionState::joined);
}

TEST_F(HostileClients, ThatSendAnOversizeMessageAreDroppedAtOnce) {
  std::optional<Disconnect> end;
  rig.rules.leaving = [&](Player /*player*/, const Disconnect& why) { end = why; };
  const HostileClient& hostile = joined_hostile();
  hostile.send(Channel::control, Bytes(detail::kMaxClientMessageBytes + 1));
  step(2);
  EXPECT_TRUE(hostile.closed);
  EXPECT_TRUE(ended_as(end ? &*end : nullptr, DisconnectReason::overloaded, "one was over the largest size"));
  rig.rules.leaving = nullptr;
}

TEST_F(HostileClients, ThatNeverTakeReliableMessagesAreDroppedAtTheBacklog) {
  std::optional<Disconnect> end;
  rig.rules.leaving = [&](Player /*player*/, const Disconnect& why) { end = why; };
  Seat& seat = rig.join();
  rig.link.set_faults(seat.peer, Direction::to_client, {.loss = 1});
  const std::ptrdiff_t before = heap_bytes();
  std::ptrdiff_t most = 0;
  rig.rules.ticking = [&] {
    most = std::max(most, heap_bytes() - before);
    for (int i = 0; i < 2000; ++i) (void)rig.world().send(game.told, {std::string(32, 'x')});
  };
  ASSERT_TRUE(rig.step_until([&] { return end.has_value(); }, 600));
  EXPECT_TRUE(ended_as(&*end, DisconnectReason::overloaded, "piled up"));
  EXPECT_LT(most, 40 * kMiB);
  rig.rules.leaving = nullptr;
}

TEST(HostileClient, ThatAcknowledgesAllButUnsubscribesIsDropped) {
  Schema schema;
  const PoolId post = schema.pool("Post", {.size = 400});
  // Congestion control would send it too little to hoard.
  Rig rig(schema, {.settings = {.congestion_control = false}});
  for (int i = 0; i < 400; ++i) {
    const int row = i / 20;
    const Vec3 place{static_cast<float>(i % 20 * 50 - 500), static_cast<float>(row * 50 - 500), 0};
    ASSERT_TRUE(rig.world().activate(post, {.transform = {place}}));
  }
  Seat& honest = rig.join({.delay = std::chrono::milliseconds(100), .loss = 0.3});
  honest.keeps_heard = false;
  HostileClient hostile(rig);
  hostile.join();
  hostile.on_state = [&](detail::ByteView packet) {
    if (detail::ParityReader::is_parity(packet)) return;
    detail::ByteReader in(packet);
    const detail::Sequence sequence = detail::read_header(in, 0, 0)->sequence;
    while (!in.done()) {
      if (detail::read_record(in)->kind == detail::RecordKind::unsubscribe) return;
    }
    hostile.send({{{{sequence, sequence}}}, 1});
  };
  rig.rules.ticking = [&] {
    Random& random = rig.world().random();
    for (const Player player : rig.world().players())
      player.view_from(Vec3{random.between(-400, 400), random.between(-400, 400), 0});
  };
  ASSERT_TRUE(rig.step_until([&] {
    hostile.poll();
    return hostile.goodbye.has_value();
  }));
  EXPECT_TRUE(ended_as(&*hostile.goodbye, DisconnectReason::overloaded, "arrays that leave its view"));
  EXPECT_EQ(honest->state(), ConnectionState::joined);
}

}  // namespace
}  // namespace tidepool::testing
