#include "common/snapshot/keyed_array.hpp"

#include <gtest/gtest.h>

#include <map>

#include "common/snapshot/array_mirror.hpp"
#include "tidepool/random.hpp"

namespace tidepool::detail {
namespace {

using Outcome = ArrayMirror::Outcome;

struct Reader : ArrayObserver, Attachment {
  explicit Reader(const Catalog& catalog) : mirror(catalog, *this) {}

  Attachment& on_listed(const ArrayMirror& /*array*/, const Item& item, Tick /*tick*/, bool /*spawned*/) override {
    items[item.id] = item;
    return *this;
  }
  void on_changed(Attachment& /*attachment*/, const Item& item, Tick /*confirmed*/, Tick /*tick*/,
                  Pieces /*pieces*/) override {
    items.at(item.id) = item;
  }
  void on_unlisted(Attachment& /*attachment*/, const ArrayMirror& /*array*/, const Item& item, Tick /*confirmed*/,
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

  void seal() {
    if (array.staged()) array.seal(now, *catalog, scratch);
    scratch.changes.clear();
  }

  Outcome patch(Reader& reader, Tick from) {
    return reader.mirror.apply_patch(array.patch(from, 1, now, *catalog, scratch), now);
  }
  Outcome step(Reader& reader) const { return reader.mirror.apply_step(array.latest_step().bytes, array.key()); }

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

TEST_F(KeyedArrays, StepsAndPatchesFromAnyKeyGiveTheSameItemsAndEachEndOnce) {
  Random random(5);
  Reader stepping(*catalog);
  Reader patching(*catalog);
  ASSERT_EQ(patch(stepping, kNoKey), Outcome::applied);
  for (now = 2; now < 600; ++now) {
    if (random.chance(0.5) && array.has_room(20)) add();
    for (const auto& [slot, item] : std::map(listed)) {
      if (random.chance(0.1)) change(slot, random.below(101));
      if (random.chance(0.02)) end(slot);
    }
    seal();
    array.forget_before(now - 100);
    ASSERT_EQ(step(stepping), array.key() == now ? Outcome::applied : Outcome::old);
    ASSERT_EQ(stepping.items, truth());
    if (!random.chance(0.2)) continue;
    // From a key that is older than the reader's, as when acks were lost.
    ASSERT_EQ(patch(patching, std::max(patching.mirror.key() - random.below(20), kNoKey)), Outcome::applied);
    ASSERT_EQ(patching.items, truth());
    ASSERT_EQ(patching.ended, ended);
  }
  EXPECT_GT(ended.size(), 100U);
  EXPECT_EQ(stepping.ended, ended);
  EXPECT_EQ(patching.unexplained, 0);
}

TEST_F(KeyedArrays, OneChangeInAFullArrayCostsFourBytesAtMost) {
  while (array.has_room(19)) add();
  seal();
  ++now;
  change(40, 77);
  seal();
  EXPECT_LE(array.latest_step().bytes.size(), 4U);
}

TEST_F(KeyedArrays, AStepWaitsForItsBase) {
  Reader reader(*catalog);
  const KeyedArray::Slot slot = add();
  seal();
  ASSERT_EQ(patch(reader, kNoKey), Outcome::applied);
  for (const Word health : {5U, 6U}) {
    ++now;
    change(slot, health);
    seal();
  }
  EXPECT_EQ(step(reader), Outcome::early);
  EXPECT_EQ(reader.mirror.apply_step(array.step(0).bytes, array.step(0).key), Outcome::applied);
  EXPECT_EQ(step(reader), Outcome::applied);
  EXPECT_EQ(reader.items, truth());
}

TEST_F(KeyedArrays, AReaderBehindTheHistoryLosesTheItemWithNoExplanation) {
  Reader reader(*catalog);
  const KeyedArray::Slot slot = add();
  seal();
  ASSERT_EQ(patch(reader, kNoKey), Outcome::applied);
  ++now;
  end(slot);
  seal();
  array.forget_before(++now);
  ASSERT_EQ(patch(reader, 1), Outcome::applied);
  EXPECT_TRUE(reader.items.empty() && reader.ended.empty());
  EXPECT_EQ(reader.unexplained, 1);
}

TEST_F(KeyedArrays, AFarewellTellsWhatEndedBeforeItsTickButNotInIt) {
  Reader reader(*catalog);
  const std::array slots = {add(), add()};
  seal();
  ASSERT_EQ(patch(reader, kNoKey), Outcome::applied);
  for (const KeyedArray::Slot slot : slots) {
    ++now;
    change(slot, 9);
    end(slot);
    seal();
  }
  ASSERT_EQ(reader.mirror.apply_farewell(array.farewell(1, 1, now, scratch), now), Outcome::applied);
  EXPECT_EQ(reader.ended, std::vector{ended[0]});
  EXPECT_TRUE(reader.items.empty());
  EXPECT_EQ(reader.unexplained, 0);
}

}  // namespace
}  // namespace tidepool::detail
