// What the window makes of a game that it knows only from the manifest, over a lossy link.
#include <gmock/gmock.h>

#include "tests/support/rig.hpp"
#include "tools/view/session.hpp"

namespace tidepool::view {
namespace {

using ::testing::ElementsAre;

class ViewSession : public ::testing::Test {
 protected:
  struct Credit {
    PlayerId who{};
    PlayerId helper{};
    std::uint64_t what = 0;
    int points = 0;
  };

  ViewSession() {
    const LinkFaults faults{.delay = std::chrono::milliseconds(40), .loss = 0.05};
    testing::Seat& seat = rig.dial(faults, {.name = "%s\n##me", .delivery = Delivery::on_render_time}, &nothing);
    seat.stalled = true;
    session.emplace(std::move(seat.client));
    frames(60);
  }

  void frames(int count) {
    for (int i = 0; i < count; ++i) {
      rig.step();
      session->poll(rig.now());
      session->control({});
      session->show();
    }
  }

  std::vector<Form> forms() {
    std::vector<Form> all;
    for (const DrawItem& item : session->draw_items()) all.push_back(item.look.form);
    return all;
  }

  PlayerId me() { return session->client().player_id(); }

  Schema schema, nothing;
  PoolId hero = schema.pool("Hero", {.asset = "/Game/Hero", .size = 2, .shape = {.radius = 0.5}});
  PoolId crate = schema.pool("Crate", {.size = 2, .shape = {.radius = 1}});
  Field<int> health = schema.field<int>(crate, "health", {.max = 1000, .initial = 50});
  PlayerField<int> gold = schema.player_field<int>("gold", {.max = 100});
  ServerEvent<Credit> credit = schema.server_event<Credit>(
      "credit",
      {{&Credit::who, "who"}, {&Credit::helper, "helper"}, {&Credit::what, "what"}, {&Credit::points, "points"}});
  testing::Rig rig{schema};
  std::optional<Session> session;
};

TEST_F(ViewSession, DrawsPoolsWithAndWithoutAnAssetAndKnowsItsOwnPawn) {
  const Actor pawn = *rig.world().activate(hero, {.transform = {.position = {5, 0, 0}}, .owner = me()});
  const ActorId box = rig.world().activate(crate)->id();
  ASSERT_TRUE(rig.world().find(me())->possess(pawn));
  frames(30);
  ASSERT_THAT(forms(), ElementsAre(Form::thing, Form::pawn));
  EXPECT_EQ(session->draw_items()[0].look.full_health, 50);
  EXPECT_EQ(session->draw_items()[1].look.colour, kOwnColour);
  EXPECT_EQ(session->actor_at({1.2F, 0, 0}, 0.5F), box);
  EXPECT_EQ(session->actor_at({3, 0, 0}, 0.5F), ActorId());

  rig.world().deactivate(pawn.id());
  frames(30);
  EXPECT_THAT(forms(), ElementsAre(Form::thing));
}

TEST_F(ViewSession, TheFeedNamesPlayersAndPoolsAndForgetsInTime) {
  ASSERT_TRUE(rig.world().send(credit, {.who = me(), .what = crate.key(), .points = 3}));
  frames(30);
  ASSERT_EQ(session->feed().size(), 1U);
  EXPECT_THAT(session->feed()[0].field_texts,
              ElementsAre(FieldText{"who", "%s ##me", true}, FieldText{"what", "Crate"}, FieldText{"points", "3"}));
  frames(300);
  EXPECT_TRUE(session->feed().empty());
}

TEST_F(ViewSession, AGameWithNoScoreboardRanksItsPlayersByTheirFirstInteger) {
  const testing::Seat& other = rig.join({}, {.name = "zed"});
  rig.player_of(other).set(gold, 9);
  frames(30);
  const std::vector<Table> tables = score_tables(session->client());
  ASSERT_EQ(tables.size(), 1U);
  ASSERT_EQ(tables[0].rows.size(), 2U);
  EXPECT_THAT(tables[0].columns, ElementsAre("player", "gold"));
  EXPECT_THAT(tables[0].rows[0].cells, ElementsAre("zed", "9"));
  EXPECT_TRUE(tables[0].rows[1].own);
}

}  // namespace
}  // namespace tidepool::view
