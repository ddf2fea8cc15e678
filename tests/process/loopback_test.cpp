// Servers and clients together, over UDP.
#include <gmock/gmock.h>

#include <csignal>
#include <map>
#include <nlohmann/json.hpp>
#include <thread>

#include "tests/support/child.hpp"

namespace tidepool::testing {
namespace {

using namespace std::chrono_literals;
using ::testing::AllOf;
using ::testing::ContainsRegex;
using ::testing::HasSubstr;
using ::testing::Not;

/// How often each "POOL activate" and "POOL CAUSE" came. Fails unless, for each client and slot, every activate is
/// followed by the remove of that actor before anything else.
std::map<std::string, int> tally_actors(const std::string& output) {
  std::map<std::string, int> tally;
  std::map<std::string, int> occupants;
  std::istringstream lines(output);
  for (std::string line; std::getline(lines, line);) {
    const auto event = nlohmann::json::parse(line);
    const std::string pool = event.at("pool");
    const std::string slot = event.at("client").dump() + " " + pool + " " + event.at("index").dump();
    EXPECT_GT(event.at("tick"), 0) << line;
    if (event.at("event") == "activate") {
      EXPECT_TRUE(event.at("spawned").is_boolean()) << line;
      EXPECT_TRUE(occupants.emplace(slot, event.at("generation")).second) << line;
      ++tally[pool + " activate"];
    } else {
      EXPECT_EQ(event.at("event"), "remove");
      EXPECT_EQ(occupants[slot], event.at("generation")) << line;
      occupants.erase(slot);
      ++tally[pool + " " + event.at("cause").get<std::string>()];
    }
  }
  EXPECT_THAT(occupants, ::testing::IsEmpty());
  return tally;
}

bool prints(const Child& client, const std::string& text) {
  return eventually([&] { return client.output().find(text) != std::string::npos; });
}

/// An arena in which everyone sees every pawn, and pawns outlive the test.
std::string write_gentle_arena(const Folder& folder, const std::string& more) {
  std::filesystem::copy(TIDEPOOL_ARENA, folder.path());
  std::string game = read_file(folder.path() / "game.toml");
  for (const auto& [was, now] : {std::pair<std::string, std::string>{"view_radius = 60", "view_radius = 0"},
                                 {"max = 1000, initial = 100", "max = 100000, initial = 100000"}}) {
    game.replace(game.find(was), was.size(), now);
  }
  return folder.write("game.toml", game + more);
}

TEST(Loopback, BotsPlayTheArenaAndEachActorIsActivateThenRemove) {
  Child server = start_server({"--status-interval", "0.5"});
  Child bots = start_client(server, {"--bots", "6", "--json", "--duration", "5"});
  ASSERT_EQ(bots.wait(), 0) << bots.errors();
  auto tally = tally_actors(bots.output());
  EXPECT_GE(tally["Pawn activate"], 6);
  EXPECT_GE(tally["Bullet activate"], 10);
  EXPECT_GE(tally["Bullet hit"], 1);
  EXPECT_THAT(bots.errors(), ContainsRegex("objects created [1-9].*, effects played [1-9].*, parts shown [1-9]"));
  EXPECT_GE(tally["Patrol disconnected"], 6);
  EXPECT_TRUE(server.says("player 5 left (left)")) << server.errors();
  EXPECT_THAT(server.errors(), ContainsRegex("tick [0-9]+: clients 6, actors [1-9].*, sent [0-9.]+ kB/s"));
  EXPECT_THAT(server.errors(), Not(HasSubstr("rejected writes")));
}

TEST(Loopback, BotsPlayAGameThatIsFilesAlone) {
  Child server = start_server({TIDEPOOL_ROOT "/examples/siege/game.toml", "--status-interval", "0.5"});
  Child bots = start_client(server, {"--bots", "4", "--json"});
  // Archers come only once the first wave is dead, and nothing but the bots can kill it.
  ASSERT_TRUE(eventually([&] { return bots.output().find("Archer") != std::string::npos; }, 2 * kPatience));
  bots.signal(SIGTERM);
  ASSERT_EQ(bots.wait(), 0) << bots.errors();
  auto tally = tally_actors(bots.output());
  EXPECT_EQ(tally["Keep activate"], 4);
  EXPECT_GE(tally["Defender activate"], 4 * 4);
  EXPECT_GE(tally["Raider killed"], 12);
  EXPECT_GE(tally["Fireball hit"], 4);
  EXPECT_THAT(bots.errors(), AllOf(HasSubstr(R"(joined "Siege")"), ContainsRegex("effects played [1-9]")));
  EXPECT_THAT(server.errors(), AllOf(Not(HasSubstr("rejected writes")), Not(HasSubstr("refusals"))));
}

TEST(Loopback, APassiveMirrorSeesABusyArenaAndClearsItOnASignal) {
  Child server = start_server();
  for (const int number : {SIGINT, SIGTERM}) {
    Child mirror = start_client(server, {"--json"});
    ASSERT_TRUE(prints(mirror, R"("cause": "expired")"));
    mirror.signal(number);
    ASSERT_EQ(mirror.wait(), 0);
    auto tally = tally_actors(mirror.output());
    EXPECT_GT(tally["Patrol disconnected"], 0);
    EXPECT_EQ(tally["Bullet activate"], 0);
  }
}

TEST(Loopback, ClientsThatLeaveFreeTheirConnectionsAtOnce) {
  // Three waves need more connections than the server has, and all come within its timeout.
  const Child server = start_server();
  for (int wave = 0; wave < 3; ++wave) {
    Child bots = start_client(server, {"--bots", "60", "--duration", "3"});
    EXPECT_EQ(bots.wait(), 0) << bots.errors();
    EXPECT_THAT(bots.errors(), HasSubstr("bots 60"));
  }
}

TEST(Loopback, AGameOfTablesRunsWithNoRules) {
  Child server = start_server({TIDEPOOL_FIXTURES "/tables/game.toml"});
  Child bot = start_client(server, {"--bots", "1", "--duration", "2", "--name", "{} %n"});
  EXPECT_EQ(bot.wait(), 0);
  EXPECT_THAT(bot.errors(), HasSubstr(R"(joined "Samples")"));
  EXPECT_THAT(server.errors(), HasSubstr(R"("{} %n-0" joined)"));
}

TEST(Loopback, BotsSendInputsOfEveryType) {
  const Folder folder;
  std::string game = "[game]\ntags = [\"A\"]\n[inputs.all]\nmode = { type = \"enum\", values = [\"a\", \"b\"] }\n";
  for (const char* type :
       {"bool", "int", "id", "float", "vector", "angle", "tags", "string", "bytes", "timestamp", "actor", "player"}) {
    game += std::string(type) + " = \"" + type + "\"\n";
  }
  Child server = start_server({folder.write("game.toml", game)});
  Child bots = start_client(server, {"--bots", "4", "--duration", "2"});
  EXPECT_EQ(bots.wait(), 0) << bots.errors();
}

TEST(Loopback, ASignalStopsTheServerAndClientsAreToldWhy) {
  for (const auto& [number, name] : {std::pair{SIGTERM, "SIGTERM"}, {SIGINT, "SIGINT"}}) {
    Child server = start_server();
    Child bots = start_client(server, {"--bots", "3", "--json"});
    // One that cannot acknowledge its goodbye must not hold the server up.
    Child frozen = start_client(server);
    ASSERT_TRUE(bots.says("joined") && frozen.says("joined") && prints(bots, "Patrol"));
    frozen.signal(SIGSTOP);
    server.signal(number);
    EXPECT_EQ(server.wait(2s), 0);
    EXPECT_EQ(bots.wait(), 0);
    EXPECT_THAT(bots.errors(), AllOf(HasSubstr("shut down"), HasSubstr(name)));
    EXPECT_GT(tally_actors(bots.output())["Patrol disconnected"], 0);
  }
}

TEST(Loopback, SignalsAreServedWhenEveryTickOverruns) {
  const Folder folder;
  Child server = start_server({folder.write("game.toml", "[game]\nname = \"slow\"\n"), "--status-interval", "0.5"},
                              TIDEPOOL_OWN_SERVER);
  ASSERT_TRUE(server.says("dropped ticks")) << server.errors();
  server.signal(SIGTERM);
  EXPECT_EQ(server.wait(2s), 0);
}

TEST(Loopback, RulesThatThrowInEveryTickAreLoggedAtARateAndTheMatchGoesOn) {
  const Folder folder;
  Child server = start_server({folder.write("game.toml", "[game]\nname = \"throwing\"\n")}, TIDEPOOL_OWN_SERVER);
  ASSERT_TRUE(server.says("error: the game's code threw an exception: no tick")) << server.errors();
  EXPECT_TRUE(start_client(server, {"--payload", "sesame"}).says("joined"));
  EXPECT_TRUE(server.says("such lines were left out"));
  server.signal(SIGTERM);
  EXPECT_EQ(server.wait(), 0);
}

TEST(Loopback, AUsersServerRunsWhatItsRulesDeclare) {
  Child server = start_server({"--status-interval", "0.5"}, TIDEPOOL_OWN_SERVER);
  Child stranger = start_client(server);
  EXPECT_EQ(stranger.wait(), 1);
  EXPECT_THAT(stranger.errors(), HasSubstr("refused: that is not the password"));

  Child guest = start_client(server, {"--payload", "sesame", "--json", "--duration", "2"});
  EXPECT_EQ(guest.wait(), 0);
  EXPECT_GT(tally_actors(guest.output())[R"(Spark "{}" \ 불꽃 expired)"], 0);
  EXPECT_THAT(server.errors(), ContainsRegex("rejected writes [1-9].*, pool refusals [1-9]"));
  EXPECT_THAT(server.errors(), HasSubstr(R"(a write was rejected: field "heat" of pool "Spark)"));
}

TEST(Loopback, ABuildMismatchNamesBothBuilds) {
  const Folder folder;
  Child server = start_server({folder.write("game.toml", "[game]\nbuild = \"north\"\n")});
  Child wrong = start_client(server, {"--build", "south"});
  EXPECT_EQ(wrong.wait(), 1);
  for (const Child* side : {&wrong, &server}) {
    EXPECT_THAT(side->errors(), AllOf(HasSubstr("\"north\""), HasSubstr("\"south\"")));
  }
  EXPECT_EQ(start_client(server, {"--build", "north", "--duration", "2"}).wait(), 0);
}

TEST(Loopback, AClientFailsWhenNothingAnswers) {
  const SilentPort silent;
  Child patient(TIDEPOOL_CLIENT, {"--connect", silent.address()});
  Child hasty(TIDEPOOL_CLIENT, {"--connect", silent.address(), "--duration", "0.2"});
  EXPECT_EQ(hasty.wait(), 1);
  EXPECT_EQ(patient.wait(), 1);
  EXPECT_THAT(patient.errors(), HasSubstr(silent.address() + ": unreachable"));
}

TEST(Loopback, AClientWhoseOutputIsClosedStillSaysGoodbye) {
  Child server = start_server();
  Child mirror(TIDEPOOL_CLIENT, {"--connect", server.address(), "--json"}, {.broken_pipes = true});
  EXPECT_EQ(mirror.wait(), 1);
  EXPECT_TRUE(server.says("left (left)"));
}

TEST(Loopback, AClientSurvivesTenFrozenSeconds) {
  Child server = start_server();
  Child mirror = start_client(server, {"--json"});
  ASSERT_TRUE(prints(mirror, "Patrol"));
  mirror.signal(SIGSTOP);
  std::this_thread::sleep_for(10s);
  mirror.signal(SIGCONT);
  EXPECT_EQ(mirror.wait(3s), Child::kRunning) << mirror.errors();
  const std::size_t caught_up = mirror.output().size();
  EXPECT_TRUE(eventually([&] { return mirror.output().size() > caught_up; }));
  EXPECT_THAT(server.errors(), Not(HasSubstr("left")));
  mirror.signal(SIGTERM);
  EXPECT_EQ(mirror.wait(), 0);
  EXPECT_GT(tally_actors(mirror.output())["Patrol disconnected"], 0);
}

TEST(Loopback, PastTheTimeoutAFrozenClientsPawnIsFreed) {
  const Folder folder;
  Child server = start_server({write_gentle_arena(folder, "[server]\ntimeout = 3\n")});
  Child frozen = start_client(server);
  ASSERT_TRUE(frozen.says("joined"));
  Child observer = start_client(server, {"--json"});
  ASSERT_TRUE(prints(observer, R"("pool": "Pawn", "index": 0,)"));
  frozen.signal(SIGSTOP);
  ASSERT_TRUE(prints(observer, R"("pool": "Pawn", "index": 0, "generation": 1, "cause": "owner_left")"));
  EXPECT_THAT(server.errors(), HasSubstr("player 0 left (timed_out)"));
  frozen.signal(SIGCONT);
  EXPECT_EQ(frozen.wait(2 * kPatience + 20s), 1) << frozen.errors();
}

}  // namespace
}  // namespace tidepool::testing
