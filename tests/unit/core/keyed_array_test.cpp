#include "common/snapshot/keyed_array.hpp"

#include <gtest/gtest.h>

#include <map>

#include "common/snapshot/array_mirror.hpp"
#include "tidepool/random.hpp"

namespace tidepool::detail {
namespace {

using Outcome = ArrayMirror::Outcome;

struct Reader : ArrayObserver, ObserverData {
  explicit Reader(const Catalog& catalog) : mirror(catalog, *this) {}

  ObserverData& on_listed(const ArrayMirror& /*array*/, const Item& item, Tick /*tick*/, bool /*spawned*/) override {
    items[item.id] = item;
    return *this;
  }
  void on_changed(ObserverData& /*observer_data*/, const Item& item, Tick /*confirmed*/, Tick /*tick*/,
                  Pieces /*pieces*/) override {
    items.at(item.id) = item;
  }
  void on_unlisted(ObserverData& /*observer_data*/, const ArrayMirror& /*array*/, const Item& item, Tick /*confirmed*/,
                   Tick /*tick*/, bool explained) override {
    items.erase(item.id);
    unexplained += explained ? 0 : 1;
  }
  void on_ended(const Item& item, Tick /*tick*/, Cause /*cause*/, bool /*spawned*/) override { ended.push_back(item); }
  void on_passed(ActorId /*id*/, Part /*part*/, Tick /*tick*/) override {}

  ArrayMirror mirror;
  std::map<ActorId, Item> items;
  std::vector<Item> ended;
  int unexplained = 0;
};

class KeyedArrays : public ::testing::Test {
 protected:
  KeyedArrays() { array.reset(now); }

  KeyedArray::Slot add() {
    const Layout& layout = catalog->pool(kPlayerPoolNumber + 1).layout(Part::shared);
    const ActorId id(kPlayerPoolNumber + 1, ++count, 1);
    KeyedItem& item = store[id] = {{{}, id, &layout, now, layout.initial}, now, now};
    const KeyedArray::Slot slot = array.add(item, now);
    listed[slot] = &item;
    return slot;
  }

  void change(KeyedArray::Slot slot, Word health) {
    KeyedItem& item = *listed.at(slot);
    const std::vector<Word> was = item.words;
    item.words.back() = health;
    item.fields_key = now;
    const auto first = static_cast<std::uint32_t>(scratch.changes.bit_count());
    write_pieces(scratch.changes, kFields);
    write_fields(scratch.changes, *item.layout, was.data(), item.words.data());
    array.change(slot, {first, static_cast<std::uint16_t>(scratch.changes.bit_count() - first)});
  }

  void end(KeyedArray::Slot slot) {
    array.end(slot, Cause::expired);
    ended.push_back(*listed.at(slot));
    listed.erase(slot);
  }

  void encode_delta() {
    if (array.staged()) array.encode_delta(now, *catalog, scratch);
    scratch.changes.clear();
  }

  Outcome snapshot(Reader& reader, Tick from) {
    return reader.mirror.apply_snapshot(array.snapshot(from, 1, now, *catalog, scratch), now);
  }
  Outcome delta(Reader& reader) const { return reader.mirror.apply_delta(array.latest_delta().bytes, array.key()); }

  [[nodiscard]] std::map<ActorId, Item> truth() const {
    std::map<ActorId, Item> items;
    for (const auto& [slot, item] : listed) items[item->id] = *item;
    return items;
  }

  std::unique_ptr<Catalog> catalog =
      *Catalog::create({.pools = {PoolDesc{{}, "Pawn", {{.name = "health", .type = FieldType::integer, .max = 100}}}}});
  Tick now = 1;
  Scratch scratch;
  KeyedArray array;
  std::map<ActorId, KeyedItem> store;
  std::map<KeyedArray::Slot, KeyedItem*> listed;
  std::vector<Item> ended;
  std::uint32_t count = 0;
};

TEST_F(KeyedArrays, DeltasAndSnapshotsFromAnyKeyGiveTheSameItemsAndEachEndOnce) {
  Random random(5);
  Reader by_delta(*catalog);
  Reader by_snapshot(*catalog);
  ASSERT_EQ(snapshot(by_delta, kNoKey), Outcome::applied);
  for (now = 2; now < 600; ++now) {
    if (random.chance(0.5) && array.has_room(20)) add();
    for (const auto& [slot, item] : std::map(listed)) {
      if (random.chance(0.1)) change(slot, random.below(101));
      if (random.chance(0.02)) end(slot);
    }
    encode_delta();
    array.forget_before(now - 100);
    ASSERT_EQ(delta(by_delta), array.key() == now ? Outcome::applied : Outcome::old);
    ASSERT_EQ(by_delta.items, truth());
    if (!random.chance(0.2)) continue;
    // From a key that is older than the reader's, as when acks were lost.
    ASSERT_EQ(snapshot(by_snapshot, std::max(by_snapshot.mirror.key() - random.below(20), kNoKey)), Outcome::applied);
    ASSERT_EQ(by_snapshot.items, truth());
    ASSERT_EQ(by_snapshot.ended, ended);
  }
  EXPECT_GT(ended.size(), 100U);
  EXPECT_EQ(by_delta.ended, ended);
  EXPECT_EQ(by_snapshot.unexplained, 0);
}

TEST_F(KeyedArrays, OneChangeInAFullArrayCostsFourBytesAtMost) {
  while (array.has_room(19)) add();
  encode_delta();
  ++now;
  change(40, 77);
  encode_delta();
  EXPECT_LE(array.latest_delta().bytes.size(), 4U);
}

TEST_F(KeyedArrays, ADeltaWaitsForItsBase) {
  Reader reader(*catalog);
  const KeyedArray::Slot slot = add();
  encode_delta();
  ASSERT_EQ(snapshot(reader, kNoKey), Outcome::applied);
  for (const Word health : {5U, 6U}) {
    ++now;
    change(slot, health);
    encode_delta();
  }
  EXPECT_EQ(delta(reader), Outcome::early);
  EXPECT_EQ(reader.mirror.apply_delta(array.delta(0).bytes, array.delta(0).key), Outcome::applied);
  EXPECT_EQ(delta(reader), Outcome::applied);
  EXPECT_EQ(reader.items, truth());
}

TEST_F(KeyedArrays, AReaderBehindTheHistoryLosesTheItemWithNoExplanation) {
  Reader reader(*catalog);
  const KeyedArray::Slot slot = add();
  encode_delta();
  ASSERT_EQ(snapshot(reader, kNoKey), Outcome::applied);
  ++now;
  end(slot);
  encode_delta();
  array.forget_before(++now);
  ASSERT_EQ(snapshot(reader, 1), Outcome::applied);
  EXPECT_TRUE(reader.items.empty() && reader.ended.empty());
  EXPECT_EQ(reader.unexplained, 1);
}

TEST_F(KeyedArrays, AnUnsubscribeTellsWhatEndedBeforeItsTickButNotInIt) {
  Reader reader(*catalog);
  const std::array slots = {add(), add()};
  encode_delta();
  ASSERT_EQ(snapshot(reader, kNoKey), Outcome::applied);
  for (const KeyedArray::Slot slot : slots) {
    ++now;
    change(slot, 9);
    end(slot);
    encode_delta();
  }
  ASSERT_EQ(reader.mirror.apply_unsubscribe(array.unsubscribe_block(1, 1, now, scratch), now), Outcome::applied);
  EXPECT_EQ(reader.ended, std::vector{ended[0]});
  EXPECT_TRUE(reader.items.empty());
  EXPECT_EQ(reader.unexplained, 0);
}

}  // namespace
}  // namespace tidepool::detail
