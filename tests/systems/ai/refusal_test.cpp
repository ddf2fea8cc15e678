// Trees and spawners that are refused at load, from a file and from C++.
#include "tests/systems/ai/ai_game.hpp"

namespace tidepool::testing {
namespace {

using ::testing::HasSubstr;
using ::testing::StartsWith;

class AiRefusals : public AiGame {
 protected:
  /// Each text starts on line 2.
  std::string of_tree(const std::string& text) { return try_start("[trees.T]\n" + text + kPools); }
  std::string of_spawner(const std::string& text) { return try_start("[spawners.S]\n" + text + kPools); }

  /// `count` trees after T, each of which is `pattern` with the name of the next for every `@`.
  static std::string chain(const std::string& pattern, int count) {
    std::string text;
    for (int i = 1; i <= count; ++i) {
      const std::string name = "T" + std::to_string(i);
      for (const char letter : pattern) text += letter == '@' ? name : std::string(1, letter);
      text += "\n[trees." + name + "]\n";
    }
    return text + "wait = 1";
  }

  static constexpr const char* kPools = "\n[pools.Enemy]\nkind = 'ai'\nsize = 1";
};

TEST_F(AiRefusals, AnUnknownLeafWithItsPlaceAndASuggestion) {
  EXPECT_THAT(
      of_tree("sequence = [\n  'wait',\n  'chace',\n]"),
      StartsWith(R"(game.toml:4:3: tree "T": unknown leaf "chace" (did you mean "chase"?), expected sequence, )"));
  EXPECT_EQ(of_tree("selecter = ['wait']"), R"(game.toml:2:1: unknown node "selecter" (did you mean "selector"?))");
  rules.own.add("take_cover", [](Agent& /*agent*/) { return true; });
  EXPECT_THAT(of_tree("takecover = {}"), HasSubstr(R"(did you mean "take_cover"?)"));
  EXPECT_EQ(of_tree("take_cover = {}"), "");
}

TEST_F(AiRefusals, AnUnknownParameterWithASuggestion) {
  EXPECT_EQ(
      of_tree("chase = { sped = 3 }"),
      R"(game.toml:2:11: tree "T": chase: unknown parameter "sped" (did you mean "speed"?), expected speed or reach)");
  EXPECT_THAT(of_tree("cooldown = 'wait'\nsecond = 3"), HasSubstr(R"(game.toml:3:1: tree "T": cooldown: unknown)"));
  EXPECT_THAT(of_tree("deactivate = { now = true }"), HasSubstr(R"(unknown parameter "now": there are none)"));
}

TEST_F(AiRefusals, AParameterOfTheWrongTypeOrRange) {
  for (const auto& [text, message] : std::initializer_list<std::pair<const char*, const char*>>{
           {"chase = { speed = 'fast' }", R"(chase: speed is "fast", expected a number from 0.01 to 10000)"},
           {"chase = { speed = nan }", "expected a number from 0.01"},
           {"wait = -1", "seconds is -1, expected a number from 0 to"},
           {"wait = { seconds = 2, up_to = 1 }", "up_to is 1, expected a number from 2 to"},
           {"repeat = 'wait'\ntimes = 1.5", "times is 1.5, expected a whole number from 1"},
           {"parallel = ['wait']\nuntil = 'anny'", R"(did you mean "any"?)"},
           {"patrol = { loop = 1 }", "loop is 1, expected true or false"},
           {"patrol = { points = [] }", "points is a list of 0, expected from 1 to 1000 items"},
           {"patrol = { points = [[1, 2]] }", "points holds a list of 2, expected three finite numbers"},
           {"patrol = { points = [[5000, 0, 0]] }", "points lies beyond the world"},
           {"patrol = { points = [1, 0, 0], radius = 2 }", "it has points and a radius"},
           {"patrol = { points = { x = 1 } }", "points is a table, expected a number, true, false, text or a list"},
           {"find_target = { pools = ['Enemi'] }", R"(unknown pool "Enemi" (did you mean "Enemy"?))"},
           {"cooldown = 'wait'", "it has no seconds"},
           {"is_set = {}", "it has no key"},
       }) {
    EXPECT_THAT(of_tree(text), HasSubstr(message)) << text;
  }
}

TEST_F(AiRefusals, ANodeOfTheWrongForm) {
  for (const auto& [text, message] : std::initializer_list<std::pair<const char*, const char*>>{
           {"", "T is empty, expected a node"},
           {"sequence = []", "sequence: it has 0 children, expected at least one"},
           {"sequence = 'wait'", "expected a list of nodes"},
           {"sequence = [3]", "item 1 of sequence is 3, expected one node"},
           {"sequence = ['inverter']", "inverter: it has 0 children, expected one"},
           {"inverter = ['wait', 'wait']", "inverter is a list of 2, expected one node"},
           {"sequence = ['wait']\nselector = ['wait']", "game.toml:3:1: selector is beside sequence"},
           {"chase = {}\nflee = {}", "flee is beside chase"},
           {"invertor = { chase = {} }", R"(unknown node "invertor" (did you mean "inverter"?))"},
           {"sequence = ['U']\n[trees.U]\nwait = 1", R"("U" is a tree, expected { tree = "U" })"},
           {"chase = 4", "chase is 4, expected a leaf's parameters"},
       }) {
    EXPECT_THAT(of_tree(text), HasSubstr(message)) << text;
  }
}

TEST_F(AiRefusals, AnUnknownTreeAndATreeOnAnotherKindOfPool) {
  EXPECT_THAT(of_tree("tree = 'Fihgt'\n[trees.Fight]\nwait = 1"),
              HasSubstr(R"(unknown tree "Fihgt" (did you mean "Fight"?))"));
  EXPECT_EQ(try_start("[pools.A]\nkind = 'ai'\nsize = 1\ntree = 'Grunts'\n[trees.Grunt]\nwait = 1"),
            R"(game.toml:4:8: pool "A": unknown tree "Grunts" (did you mean "Grunt"?), expected Grunt)");
  EXPECT_THAT(of_tree("wait = 1\n[pools.A]\nsize = 1\ntree = 'T'"), HasSubstr(R"(tree needs kind = "ai")"));
}

TEST_F(AiRefusals, ACycleWithItsTrees) {
  EXPECT_THAT(of_tree("tree = 'T'"), HasSubstr("cycle (T -> T)"));
  EXPECT_THAT(of_tree("tree = 'A'\n[trees.A]\nsequence = [{ tree = 'B' }]\n[trees.B]\ninverter = { tree = 'A' }"),
              StartsWith(R"(game.toml:6:21: tree "B": tree: this makes a cycle (A -> B -> A))"));
}

TEST_F(AiRefusals, AbsurdDepthAndAbsurdExpandedSize) {
  EXPECT_EQ(of_tree(chain("tree = '@'", 23)), "");
  EXPECT_THAT(of_tree(chain("tree = '@'", 24)), HasSubstr("too many levels, expected at most 24"));
  EXPECT_THAT(of_tree(chain("inverter = { tree = '@' }", 200)), StartsWith(R"(game.toml:2:1: tree "T": with the)"));
  std::string wide = "sequence = [";
  for (int i = 0; i < 100; ++i) wide += "{ tree = '@' },";
  EXPECT_THAT(of_tree(chain(wide + "]", 10)), HasSubstr("too many nodes, expected at most 1000"));
}

struct HoardingLeaf {
  using Memory = std::array<char, 10'000>;
  static bool tick(Agent& /*agent*/, Memory& /*memory*/) { return true; }
};

TEST_F(AiRefusals, TooMuchMemoryAndALeafNameThatIsTaken) {
  rules.own.add("hoard", HoardingLeaf());
  EXPECT_EQ(of_tree("hoard = {}"), "");
  EXPECT_THAT(of_tree("sequence = ['hoard', 'hoard']"), HasSubstr("too many bytes of memory, expected at most 16384"));
  rules.own.add("chase", HoardingLeaf());
  EXPECT_THAT(of_tree("wait = 1"), ::testing::ContainsRegex(R"(refusal_test.cpp:[0-9]+: leaf "chase": a stock node)"));
}

TEST_F(AiRefusals, ASpawnerThatNamesNoPool) {
  EXPECT_EQ(of_spawner("total = 3"),
            R"(game.toml:1:11: spawner "S": it names no pool, expected one such as pool = "Enemy")");
  EXPECT_EQ(of_spawner("pool = 'Enemi'"),
            R"(game.toml:2:8: spawner "S": unknown pool "Enemi" (did you mean "Enemy"?), expected Enemy)");
  EXPECT_THAT(of_spawner("total = 1\nwaves = [\n{ pool = 'Enemy' },\n{ pool = 'enemy' },\n]"),
              StartsWith(R"(game.toml:5:1: wave 2 of spawner "S": unknown pool "enemy" (did you mean "Enemy"?))"));
}

TEST_F(AiRefusals, ASpawnerWhoseKeysMakeNoSense) {
  for (const auto& [text, message] : std::initializer_list<std::pair<const char*, const char*>>{
           {"intervall = 1", R"(game.toml:3:1: unknown key "intervall" (did you mean "interval"?))"},
           {"batch = 0", "batch is 0, expected a whole number from 1"},
           {"interval = -1", "interval is -1"},
           {"at = []", "expected three numbers"},
           {"at = [0, 0, 5000]", "at lies beyond the world"},
           {"at = [0, 0, 0]\narea = { min = [0, 0, 0], max = [1, 1, 0] }", "expected one or the other"},
           {"area = { min = [2, 0, 0], max = [1, 1, 0] }", "min above its max"},
           {"waves = 3", "a wave with no total never ends"},
           {"waves = []", "expected a count, or a list"},
           {"loop = true", "a wave with no total never ends"},
           {"respawn_delay = 3", "respawn_delay needs max_alive"},
           {"wave_delay = 3", "need a second wave"},
       }) {
    EXPECT_THAT(of_spawner(std::string("pool = 'Enemy'\n") + text), HasSubstr(message)) << text;
  }
}

TEST_F(AiRefusals, WhatAProgramDeclaresRunsAndGetsTheSameChecks) {
  rules.declared.pool("Bot", {.kind = PoolKind::ai, .size = 2});
  const TreeNode walk{.name = "patrol", .parameters = {{"points", std::vector<Vec3>{{0, 9, 0}}}, {"speed", 3}}};
  GameConfig sound;
  sound.ai = {.trees = {{"Walk", {.name = "sequence", .children = {walk}}}},
              .pool_trees = {{"Bot", "Walk"}},
              .spawners = {{.name = "S", .pool = "Bot"}}};
  ASSERT_EQ(try_start(sound), "");
  step();
  EXPECT_NEAR((*world().actors(kBot).begin()).velocity().y, 3, 1e-3);

  const auto with = [&](const std::function<void(AiConfig&)>& change) {
    GameConfig game = sound;
    change(game.ai);
    return try_start(game);
  };
  EXPECT_THAT(with([](AiConfig& ai) { ai.trees[0].root.name = "sequense"; }),
              StartsWith(R"(tree "Walk": unknown leaf)"));
  EXPECT_THAT(with([](AiConfig& ai) { ai.trees[0].root.name = "wait"; }), HasSubstr("1 children, expected none"));
  EXPECT_THAT(with([](AiConfig& ai) { ai.trees.push_back(ai.trees[0]); }), HasSubstr("declared twice"));
  EXPECT_THAT(with([](AiConfig& ai) {
                ai.trees[0].root.children[0].parameters[0] = {"speed", 1};
              }),
              HasSubstr("given twice"));
  EXPECT_THAT(with([](AiConfig& ai) { ai.pool_trees[0].pool = "Bots"; }), HasSubstr(R"(did you mean "Bot"?)"));
  EXPECT_THAT(with([](AiConfig& ai) { ai.pool_trees.push_back(ai.pool_trees[0]); }), HasSubstr("two trees"));
  EXPECT_THAT(with([](AiConfig& ai) { ai.spawners.push_back(ai.spawners[0]); }), HasSubstr("declared twice"));
  EXPECT_THAT(with([](AiConfig& ai) { ai.spawners[0].batch = 0; }), StartsWith(R"(spawner "S": batch is 0)"));
  EXPECT_THAT(with([](AiConfig& ai) { ai.spawners[0].delay = std::nan(""); }), HasSubstr("delay is"));
}

}  // namespace
}  // namespace tidepool::testing
