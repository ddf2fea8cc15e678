// Lists, events, parts and body rules in a game file.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "tests/unit/config/loading.hpp"

namespace tidepool::test {
namespace {

TEST(RecordSections, ListsAndEventsAreRead) {
  const auto game = load_toml(R"(
    [world.lists.board]
    fields = { who = "player" }
    [player.lists.bank]
    owner_only = true
    [pools.Pawn]
    size = 1
    lists.buffs = { max = 8, fields = { kind = { type = "enum", values = ["haste"] } } }
    [events.kill.fields]
    victim = "actor"
    [events.emote]
    from = "client"
    reliable = false
    rate = 0.5)");
  ASSERT_TRUE(game) << error_of(game);
  const Manifest& manifest = game->manifest;
  EXPECT_THAT(manifest.world_lists,
              ::testing::ElementsAre(ListDesc{{}, "board", {FieldDesc::of("who", FieldType::player)}}));
  EXPECT_TRUE(manifest.player_lists.at(0).owner_only);
  EXPECT_EQ(manifest.pools.at(0).lists.at(0).max, 8U);
  EXPECT_THAT(manifest.events,
              ::testing::ElementsAre(EventDesc{{}, "kill", Sender::server, {FieldDesc::of("victim", FieldType::actor)}},
                                     EventDesc{{false, 0.5}, "emote", Sender::client}));
}

TEST(RecordSections, PartsAndBodyRulesAreReadWhateverTheirOrder) {
  const auto game = load_toml(R"(
    [body]
    prefix = "Cosmetic"
    default = "Plain"
    [[body.rules]]
    tags = ["Cosmetic.BodyStyle"]
    style = "SkeletalMesh'/Game/Heavy.Heavy'"
    [pools.Pawn]
    size = 1
    parts = true
    [parts.Helmet]
    asset = "Class'/Game/Helmet.Helmet_C'"
    size = 4
    tags = ["Cosmetic.BodyStyle.Heavy"]
    sockets.plume = { position = [0, 0, 1] })");
  ASSERT_TRUE(game) << error_of(game);
  const Manifest& manifest = game->manifest;
  EXPECT_TRUE(manifest.pools.at(0).parts);
  EXPECT_EQ(manifest.part_classes.at(0),
            (PartClass{"Helmet", "/Game/Helmet.Helmet_C", 4, manifest.tags, {{"plume", {{0, 0, 1}}}}}));
  EXPECT_EQ(body_style(manifest, *make_tags(manifest, {"Cosmetic.BodyStyle.Heavy"})), "/Game/Heavy.Heavy");
  EXPECT_EQ(body_style(manifest, {}), "Plain");
}

TEST(RecordSections, MistakesAreRefusedWithTheirPlace) {
  const std::string cap = "[parts.Cap]\ntags = [\"Hat.Red\", \"Sound\"]\n[body]\n";
  const std::vector<std::array<std::string, 3>> cases{{
      {"[world.lists.a]\nowner_only = true", "game.toml:2:1", "owner_only"},
      {"[world.lists.a]\nmax = 0", "game.toml:2:7", "from 1 to 1000000"},
      {"[player.lists.a]\nfeilds = {}", "game.toml:2:1", R"(did you mean "fields")"},
      {"[player.lists.a.fields]\nx = { type = \"bool\", owner_only = true }", "game.toml:2:", "owner_only"},
      {"[events.a]\nfrom = \"clients\"", "game.toml:2:8", R"(did you mean "client")"},
      {"[events.a]\nrate = 3", "game.toml:2:1", R"(needs from = "client")"},
      {"[events.a]\nfrom = \"client\"\nrate = 0", "game.toml:3:8", "rate is 0"},
      {"[events.\"$a\"]", "game.toml:1:", "do not start with $"},
      {"[parts.Cap]\ntags = [\"a..b\"]", "game.toml:2:9", "joined by dots"},
      {cap + R"(rules = [{ tags = ["Hat.Rde"], style = "x" }])", "game.toml:4:20", R"(did you mean "Hat.Red")"},
      {cap + "prefix = \"Hat\"\nrules = [{ tags = [\"Sound\"], style = \"x\" }]", "game.toml:5:20", "below the prefix"},
      {cap + "rules = [{ tags = [\"Hat\"] }]", "game.toml:4:", "style"},
  }};
  for (const auto& [text, place, cause] : cases) {
    EXPECT_THAT(error_of(load_toml(text)), ::testing::AllOf(::testing::StartsWith(place), ::testing::HasSubstr(cause)))
        << text;
  }
}

}  // namespace
}  // namespace tidepool::test
