// Watching as another player.
#include <gmock/gmock.h>

#include "tests/support/rig.hpp"

namespace tidepool::testing {
namespace {

class Spectators : public ::testing::Test {
 protected:
  struct Card {
    int number = 0;
  };

  Spectators() {
    rig.rules.entering = [this](Player player) {
      const float x = 300.0F * static_cast<float>(rig.seats.size() - 1);
      player.possess(*rig.world().activate(pawn, {.transform = {.position = {x, 0, 0}}}));
    };
    for (int i = 0; i < 3; ++i) rig.join();
  }
  Player player(std::size_t index) { return rig.player_of(rig.seats[index]); }
  Client& client(std::size_t index) { return rig.seats[index].client; }

  Schema schema;
  PoolId pawn = schema.pool("Pawn", {.size = 8});
  Field<int> ammo = schema.field<int>(pawn, "ammo", {.max = 99, .owner_only = true});
  Field<std::uint64_t> marker = schema.field<std::uint64_t>(pawn, "marker", {.owner_only = true});
  PlayerField<int> gold = schema.player_field<int>("gold", {.owner_only = true});
  PlayerList<Card> hand = schema.player_list<Card>("hand", {{&Card::number, "number"}}, {.owner_only = true});
  ServerEvent<Card> whisper = schema.server_event<Card>("whisper", {{&Card::number, "number"}});
  Rig rig{schema};
};

/// Whether those 64 bits are anywhere in the bytes, at any alignment.
bool carries(std::span<const std::uint8_t> bytes, std::uint64_t bits) {
  std::uint64_t window = 0;
  for (std::size_t i = 0; i < 8 * bytes.size(); ++i) {
    window = window >> 1 | (std::uint64_t{bytes[i / 8]} >> i % 8) << 63;
    if (window == bits) return true;
  }
  return false;
}

TEST_F(Spectators, OneReadsTheAmmunitionAndNoOtherSocketCarriesIt) {
  // The marker travels in the same record as the ammunition, and is long enough to find among the bits.
  constexpr std::uint64_t kWhileWatched = 0x9e3779b97f4a7c15, kAfterwards = 0xc2b2ae3d27d4eb4f;
  std::set<PeerId> got_first, got_second;
  rig.link.set_tap([&](PeerId peer, Direction /*way*/, Channel /*channel*/, std::span<const std::uint8_t> bytes) {
    if (carries(bytes, kWhileWatched)) got_first.insert(peer);
    if (carries(bytes, kAfterwards)) got_second.insert(peer);
    return true;
  });
  const Actor watched = *player(0).pawn();
  player(2).pawn()->teleport(watched.transform());
  ASSERT_TRUE(player(1).spectate(player(0).id()));
  for (int left = 30; left > 0; --left) {
    watched.set(ammo, left);
    watched.set(marker, left % 2 == 0 ? kWhileWatched : 1);
    rig.step();
    ASSERT_EQ(client(1).viewed_pawn()->id(), watched.id());
    EXPECT_EQ(client(1).viewed_pawn()->get(ammo), left);
    EXPECT_EQ(client(2).find(watched.id())->get(ammo), 0);
  }
  player(1).pawn()->teleport(watched.transform());
  player(1).stop_spectating();
  watched.set(marker, kAfterwards);
  rig.step(5);
  EXPECT_EQ(client(1).find(watched.id())->get(ammo), 0);
  EXPECT_EQ(got_first, (std::set{rig.seats[0].peer, rig.seats[1].peer}));
  EXPECT_EQ(got_second, (std::set{rig.seats[0].peer}));
}

TEST_F(Spectators, OneThatWatchesAgainIsNotShownTheValuesOfTheLastTime) {
  Seat& watcher = rig.join({}, {.delivery = Delivery::on_render_time});
  const auto watch_with = [&](int amount) {
    player(0).set(gold, amount);
    EXPECT_TRUE(rig.player_of(watcher).spectate(player(0).id()));
    std::set<int> shown;
    for (int tick = 0; tick < 30; ++tick) {
      rig.step();
      shown.insert(watcher->find(player(0).id())->get(gold));
    }
    rig.player_of(watcher).stop_spectating();
    rig.step(30);
    return shown;
  };
  rig.step(30);
  EXPECT_THAT(watch_with(10), ::testing::ElementsAre(0, 10));
  EXPECT_THAT(watch_with(20), ::testing::ElementsAre(0, 20));
}

TEST_F(Spectators, OneHasTheTargetsViewListsAndTeamAndKeepsItsOwnSecrets) {
  player(0).set_team(1);
  player(1).set_team(2);
  player(0).set(gold, 10);
  player(1).set(gold, 20);
  ASSERT_TRUE(player(0).list(hand).add({7}));
  const Actor for_team = *rig.world().activate(pawn, {.team = 1}), kept_from_target = *rig.world().activate(pawn);
  for_team.set_visibility(Visibility::team);
  kept_from_target.hide_from(player(0).id());
  int whispers = 0;
  const Subscription heard = client(1).on_event(whisper, [&](Card card) { whispers += card.number; });
  rig.step(2);
  ASSERT_TRUE(player(1).spectate(player(0).id()));
  rig.step(2);
  ASSERT_TRUE(player(0).send(whisper, {100}));
  ASSERT_TRUE(player(1).send(whisper, {1}));
  rig.step(2);
  EXPECT_TRUE(client(1).find(for_team.id()));
  EXPECT_FALSE(client(1).find(kept_from_target.id()));
  EXPECT_FALSE(client(1).pawn());
  EXPECT_EQ(client(1).find(player(0).id())->get(gold), 10);
  EXPECT_EQ(client(1).find(player(0).id())->items(hand).size(), 1);
  EXPECT_EQ(client(1).find(player(1).id())->get(gold), 20);
  EXPECT_EQ(client(0).find(player(1).id())->get(gold), 0);
  EXPECT_EQ(whispers, 1);

  // It does not pass on what it sees to one who watches it in turn.
  ASSERT_TRUE(player(2).spectate(player(1).id()));
  player(1).stop_spectating();
  ASSERT_TRUE(player(1).spectate(player(0).id()));
  rig.step(2);
  EXPECT_EQ(client(2).find(player(0).id())->get(gold), 0);
  EXPECT_EQ(client(2).viewed_pawn()->id(), player(1).pawn()->id());
}

TEST_F(Spectators, AHiddenPawnIsFollowedAndIsANullReferenceAgainAfterwards) {
  const Actor stealthy = *player(0).pawn();
  stealthy.set_visibility(Visibility::owner);
  rig.step(30);
  for (int round = 0; round < 2; ++round) {
    ASSERT_TRUE(player(1).spectate(player(0).id()));
    rig.step(3);
    ASSERT_TRUE(client(1).viewed_pawn());
    EXPECT_EQ(client(1).viewed_pawn()->id(), stealthy.id());
    player(1).stop_spectating();
    rig.step(3);
    EXPECT_FALSE(client(1).find(stealthy.id()));
    EXPECT_EQ(client(1).viewed_pawn()->id(), player(1).pawn()->id());
  }
}

TEST_F(Spectators, ItEndsWithANewPawnTheTargetsLeavingOrTheMatch) {
  EXPECT_FALSE(player(1).spectate(player(1).id()));
  EXPECT_FALSE(player(1).spectate({}));
  ASSERT_TRUE(player(1).spectate(player(0).id()));
  ASSERT_TRUE(player(2).spectate(player(0).id(), {.until_pawn = false}));
  for (const std::size_t index : {1U, 2U}) player(index).possess(*rig.world().activate(pawn));
  EXPECT_FALSE(player(1).spectating());
  EXPECT_EQ(player(2).spectating(), player(0).id());
  client(0).disconnect();
  rig.step(3);
  EXPECT_FALSE(client(2).find(player(2).id())->spectating());
  ASSERT_TRUE(player(2).spectate(player(1).id(), {.until_pawn = false}));
  rig.world().levels().reset_match();
  rig.step(5);
  EXPECT_FALSE(player(2).spectating());
}

}  // namespace
}  // namespace tidepool::testing
