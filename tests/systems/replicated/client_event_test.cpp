// Events from clients: checked, and held to their rates.
#include <set>

#include "common/protocol/client_packet.hpp"
#include "common/protocol/control.hpp"
#include "common/protocol/event_record.hpp"
#include "tests/systems/replicated/fixture.hpp"

namespace tidepool::testing {
namespace {

using ClientEvents = Replicated;

/// The record of an event of this game, whose value takes 17 bits, as a client that checks nothing would write it.
Bytes raw_event(std::uint64_t kind, std::uint64_t value) {
  detail::BitWriter bits;
  bits.golomb(kind, 2);
  bits.flag(false);
  bits.write(value, 17);
  bits.flag(false);
  return {bits.bytes().begin(), bits.bytes().end()};
}

void inject_reliable(Rig& rig, const Seat& seat, const Bytes& record, int times = 1) {
  Bytes records;
  detail::append_counted(records, record);
  const Bytes message = detail::encode(detail::Events{.records = records});
  for (int i = 0; i < times; ++i) rig.link.inject(seat.peer, Direction::to_server, Channel::control, message);
}

constexpr std::uint64_t kNoteKind = 0, kOrderKind = 2, kWaveKind = 3;

TEST_F(ClientEvents, ReliableOnesArriveInOrderWithTheirSenderEvenAfterAStall) {
  Seat& seat = join(kBadLink);
  std::vector<int> got;
  const auto heard = world().on_event(order, [&](Player player, const Thing& thing) {
    EXPECT_EQ(player.id(), seat->player_id());
    got.push_back(thing.value);
  });
  std::vector<int> sent;
  for (int i = 0; i < 60; ++i) {
    rig().link.set_faults(seat.peer, Direction::to_server, i >= 10 && i < 30 ? LinkFaults{.loss = 1} : kBadLink);
    ASSERT_TRUE(seat->send(order, {sent.emplace_back(i)}));
    step(kSecond / 5);
  }
  step(20 * kSecond);
  EXPECT_EQ(got, sent);
}

TEST_F(ClientEvents, UnreliableOnesArriveAtMostOnceInAnyOrder) {
  Seat& seat = join({.delay = 40ms, .duplication = 0.5, .reordering = 0.3});
  std::multiset<int> got;
  const auto heard = world().on_event(wave, [&](Player /*player*/, const Thing& thing) { got.insert(thing.value); });
  for (int i = 0; i < 400; ++i) {
    ASSERT_TRUE(seat->send(wave, {i}));
    step(2);
  }
  step(2 * kSecond);
  EXPECT_EQ(got.size(), 400U);
  EXPECT_EQ(std::set(got.begin(), got.end()).size(), 400U);
}

TEST_F(ClientEvents, TheSdkRefusesWhatTheServerWouldAndSaysWhy) {
  EXPECT_EQ(failure(rig().dial()->send(order, {})), ErrorCode::not_connected);
  Seat& seat = join();
  EXPECT_TRUE(mentions(seat->send(order, {-1}).error().message, {"\"value\"", "\"order\"", "from 0 to 100000"}));
  EXPECT_EQ(failure(seat->send(Schema().client_event<Thing>("note", members()), {})), ErrorCode::invalid_argument);
  for (int i = 0; i < 5; ++i) ASSERT_TRUE(seat->send(order, {}));
  EXPECT_TRUE(mentions(seat->send(order, {}).error().message, {"5 times a second"}));
  step(kSecond / 5);
  EXPECT_TRUE(seat->send(seat->manifest()->events[kOrderKind], std::array{Value(std::int64_t{1}), Value(ActorId())}));
}

TEST_F(ClientEvents, OneSentJustBeforeLeavingIsHeardBeforeTheLeave) {
  Seat& seat = join();
  Log log;
  rig().rules.leaving = [&](Player /*player*/, const Disconnect& /*why*/) { log.emplace_back("left"); };
  const auto heard =
      world().on_event(order, [&](Player /*player*/, const Thing& /*thing*/) { log.emplace_back("order"); });
  ASSERT_TRUE(seat->send(order, {}));
  seat->disconnect();
  step(3);
  EXPECT_THAT(log, ElementsAre("order", "left"));
}

TEST_F(ClientEvents, TheServerHoldsAClientThatChecksNothingToTheRate) {
  Seat& seat = join();
  int orders = 0;
  int waves = 0;
  const auto one = world().on_event(order, [&](Player /*player*/, const Thing& /*thing*/) { ++orders; });
  const auto two = world().on_event(wave, [&](Player /*player*/, const Thing& /*thing*/) { ++waves; });
  inject_reliable(rig(), seat, raw_event(kOrderKind, 1), 100);
  for (std::uint16_t number = 0; number < 100; ++number) {
    std::array<std::uint8_t, 64> buffer{};
    detail::ByteWriter out(buffer.data());
    const Bytes record = raw_event(kWaveKind, 1);
    detail::write_client_packet(out, {}, detail::InputRecord{detail::kEventKind, number, record});
    rig().link.inject(seat.peer, Direction::to_server, Channel::state, out.written());
  }
  step(2 * kSecond + 1);
  EXPECT_EQ(orders, 5 + 10);
  EXPECT_EQ(waves, 30);
  EXPECT_EQ(world().stats().dropped_events, 70U);
  EXPECT_EQ(seat->state(), ConnectionState::joined);
}

TEST_F(ClientEvents, AFloodEndsThatConnectionAlone) {
  Seat& seat = join();
  Seat& other = join();
  inject_reliable(rig(), seat, raw_event(kOrderKind, 1), 5000);
  step(kSecond);
  ASSERT_NE(seat->disconnect_reason(), nullptr);
  EXPECT_EQ(seat->disconnect_reason()->reason, DisconnectReason::overloaded);
  EXPECT_EQ(other->state(), ConnectionState::joined);
}

TEST_F(ClientEvents, OneOutOfRangeOrOfTheWrongKindNeverReachesTheRules) {
  int heard = 0;
  const auto one = world().on_event(order, [&](Player /*player*/, const Thing& /*thing*/) { ++heard; });
  for (const Bytes& record :
       {raw_event(kOrderKind, 100'001), raw_event(kNoteKind, 1), raw_event(kWaveKind, 1), raw_event(9, 1), Bytes{}}) {
    Seat& seat = join();
    inject_reliable(rig(), seat, record);
    step(3);
    ASSERT_NE(seat->disconnect_reason(), nullptr);
    EXPECT_EQ(seat->disconnect_reason()->reason, DisconnectReason::bad_message);
  }
  inject_reliable(rig(), join(), raw_event(kOrderKind, 100'000));
  step();
  EXPECT_EQ(heard, 1);
}

}  // namespace
}  // namespace tidepool::testing
