// A server that sends a real client what no sound one would.
#include "common/protocol/event_record.hpp"
#include "common/snapshot/block.hpp"
#include "common/snapshot/item.hpp"
#include "tests/limits/hostile_client.hpp"

namespace tidepool::testing {
namespace {

class HostileServer : public ::testing::Test {
 protected:
  struct Speech {
    std::string text{};
  };

  /// Each event takes a byte or two on the wire, and 256 in memory.
  static Schema wordy_schema() {
    Schema schema;
    schema.pool("Thing", {.size = 1});
    schema.server_event<Speech>("sure", {{&Speech::text, "text", {.max_length = 255}}});
    schema.server_event<Speech>("loose", {{&Speech::text, "text", {.max_length = 255}}}, {.reliable = false});
    return schema;
  }

  Bytes event_record(std::size_t kind) {
    detail::BitWriter bits;
    detail::write_event(bits, {&catalog->event(kind)}, catalog->event(kind).initial.data());
    return {bits.bytes().begin(), bits.bytes().end()};
  }

  void forge(const Seat& seat, Tick tick, const std::vector<detail::Record>& records) {
    Bytes packet(64 << 10);
    detail::ByteWriter out(packet.data());
    detail::write_header(out, {.sequence = ++sequence, .tick = tick, .full_tick = true});
    for (const detail::Record& record : records) detail::write_record(out, record);
    rig.link.inject(seat.peer, Direction::to_client, Channel::state, out.written());
  }

  Rig rig{wordy_schema()};
  std::unique_ptr<detail::Catalog> catalog = *detail::Catalog::create(rig.world().manifest());
  detail::Sequence sequence = 100;
};

TEST_F(HostileServer, CannotNameATickThatADoubleDoesNotHold) {
  Seat& by_state = rig.join();
  Seat& by_match = rig.join();
  Seat& by_events = rig.join();
  forge(by_state, detail::kMaxTick + 1, {});
  rig.link.inject(by_match.peer, Direction::to_client, Channel::control,
                  detail::encode(detail::MatchStart{2, INT64_MAX}));
  rig.link.inject(by_events.peer, Direction::to_client, Channel::control, detail::encode(detail::Events{INT64_MIN}));
  rig.step();
  EXPECT_TRUE(ended_as(by_state->disconnect_reason(), DisconnectReason::bad_message, "state packet"));
  EXPECT_TRUE(ended_as(by_match->disconnect_reason(), DisconnectReason::bad_message, "a tick is out of range"));
  EXPECT_TRUE(ended_as(by_events->disconnect_reason(), DisconnectReason::bad_message, "a tick is out of range"));
}

TEST_F(HostileServer, CannotListOneActorInArraysWithoutEnd) {
  Seat& seat = rig.join({}, {.max_actors = 1000});
  const detail::Archetype& pool = *catalog->find_actor_pool(PoolId("Thing"));
  const detail::Layout& layout = pool.layout(detail::Part::shared);
  detail::BitWriter whole;
  whole.flag(true);
  whole.golomb(0);
  whole.golomb(0);
  whole.flag(false);
  whole.golomb(detail::kArraySlots - 1);
  whole.flag(false);
  detail::PreviousItem none;
  detail::write_item(whole, *catalog, {{}, {pool.number, 0, 1}, &layout, 1, layout.initial}, 1000, none);

  const std::ptrdiff_t before = heap_bytes();
  for (std::uint32_t handle = 100; handle < 10'000; ++handle)
    forge(seat, 1000, {{.kind = detail::RecordKind::snapshot, .handle = handle, .bytes = whole.bytes()}});
  rig.step();
  EXPECT_TRUE(ended_as(seat->disconnect_reason(), DisconnectReason::overloaded, "more slots than max_actors (1000)"));
  // It stops at 69,536 slots of the 633,600 that it is sent.
  EXPECT_LT(heap_bytes() - before, 69'536 * 384);
}

TEST_F(HostileServer, CannotUnfoldOneMessageOfEventsIntoHundredsOfMegabytes) {
  Seat& seat = rig.join();
  seat.keeps_heard = false;
  Bytes one, records;
  detail::append_counted(one, event_record(0));
  for (int i = 0; i < 500'000; ++i) records.insert(records.end(), one.begin(), one.end());
  const std::ptrdiff_t before = heap_bytes();
  rig.link.inject(seat.peer, Direction::to_client, Channel::control, detail::encode(detail::Events{1, records}));
  rig.step();
  EXPECT_TRUE(ended_as(seat->disconnect_reason(), DisconnectReason::overloaded, "bytes of events wait"));
  EXPECT_LT(heap_bytes() - before, 80 * kMiB);
}

TEST_F(HostileServer, CannotPileUpUnreliableEvents) {
  Seat& seat = rig.join();
  seat.keeps_heard = false;
  const Bytes record = event_record(1);
  const std::vector<detail::Record> records(200, {.kind = detail::RecordKind::event, .bytes = record});
  for (int round = 0; round < 2; ++round) {
    for (int packet = 0; packet < (round == 0 ? 400 : 1); ++packet) forge(seat, 1000, records);
    rig.step();
    EXPECT_EQ(seat->state(), ConnectionState::joined);
    EXPECT_THAT(seat->events().size(), ::testing::AllOf(::testing::Ge(200U), ::testing::Lt(60'000U)));
  }
}

TEST(HostileManifest, CannotAskForMoreWarmSlotsThanAMachineHas) {
  Manifest manifest;
  for (const char* name : {"A", "B", "C", "D"}) manifest.pools.push_back({{.size = limits::kMaxPoolSize}, name});
  EXPECT_TRUE(detail::Catalog::create(manifest));
  manifest.pools.push_back({{.size = 1}, "E"});
  const auto refused = detail::Catalog::create(manifest);
  ASSERT_FALSE(refused);
  EXPECT_EQ(
      refused.error().message,
      "pool \"E\": the number of warm slots of all pools together is 4000001, expected a number from 0 to 4000000");
}

}  // namespace
}  // namespace tidepool::testing
