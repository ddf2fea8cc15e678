// Flags, variables, files and exit codes.
#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "tests/support/child.hpp"
#include "tidepool/version.hpp"

namespace tidepool::testing {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::Not;

nlohmann::json check(Words arguments, const Words& environment = {}, const std::string& program = TIDEPOOL_SERVER) {
  Child server(program, std::move(arguments), {.environment = environment});
  EXPECT_EQ(server.wait(), 0) << server.errors();
  return nlohmann::json::parse(server.output());
}

std::string pools_of(const std::string& table) {
  const nlohmann::json report = check({"--check", TIDEPOOL_FIXTURES "/tables/" + table});
  std::ostringstream text;
  for (const auto& pool : report["pools"]) {
    text << pool["name"].get<std::string>() << " " << pool["size"] << " " << pool["lifespan"].get<double>() << "; ";
  }
  return text.str();
}

/// What a program says when it exits with 2.
std::string refusal(const std::string& program, Words arguments, Words environment = {}) {
  environment.emplace_back("TIDEPOOL_ADMIN=off");
  Child child(program, std::move(arguments), {.environment = environment});
  EXPECT_EQ(child.wait(), 2) << child.errors();
  EXPECT_EQ(child.output(), "");
  return child.errors();
}

TEST(CommandLine, CheckGivesThePoolsOfEachSampleTable) {
  EXPECT_EQ(pools_of("DT_NiagaraPool.csv"), "HitSpark 32 0.4; MuzzleFlash 16 0.1; Explosion 8 2.5; ShieldAura 4 0; ");
  EXPECT_EQ(pools_of("DT_AIPool.csv"), "Patrol 60 0; 보스 2 0; ");
  EXPECT_EQ(pools_of("DT_ParticlePool.json"), "Dust 12 1.5; Smoke 6 4; ");
  EXPECT_EQ(pools_of("actors_from_a_spreadsheet.csv"), "Bullet 20 3; Grenade 8 2.5; ");
}

TEST(CommandLine, CheckBindsNoSocketAndWarnsOnStandardError) {
  const SilentPort taken;
  Child server(TIDEPOOL_SERVER,
               {"--check", TIDEPOOL_FIXTURES "/tables/DT_NiagaraPool.csv", "--listen", taken.address()});
  EXPECT_EQ(server.wait(), 0);
  EXPECT_THAT(server.errors(), AllOf(HasSubstr("warning"), HasSubstr("DT_NiagaraPool.csv:")));
}

TEST(CommandLine, CheckIncludesWhatTheRulesDeclare) {
  const Folder folder;
  const std::string game = folder.write("game.toml", "[game]\nrules = \"any\"\n");
  EXPECT_EQ(check({"--check", game}, {}, TIDEPOOL_OWN_SERVER)["pools"][0]["fields"][0]["name"], "heat");
}

TEST(CommandLine, CheckMayFollowTheGameButNeedsOne) {
  const std::string game = TIDEPOOL_FIXTURES "/tables/game.toml";
  EXPECT_EQ(check({game, "--check"}), check({"--check", game}));
  EXPECT_THAT(refusal(TIDEPOOL_SERVER, {"--check"}), HasSubstr("expected the path of a game file"));
}

TEST(CommandLine, ABadFileIsRefusedWithItsRow) {
  const Folder folder;
  const std::string table = folder.write("{}%s.csv", "Name,ActorClass,PoolSize\nA,/Game/A.A,1\nB,/Game/B.B,ten\n");
  EXPECT_THAT(refusal(TIDEPOOL_SERVER, {"--check", table}), HasSubstr("{}%s.csv:3: PoolSize is \"ten\""));
  EXPECT_THAT(refusal(TIDEPOOL_SERVER, {table, "--listen", "127.0.0.1:0"}), HasSubstr("{}%s.csv:3:"));
  EXPECT_THAT(refusal(TIDEPOOL_SERVER, {"--check", "absent.toml"}), HasSubstr("absent.toml"));
}

TEST(CommandLine, UnknownRulesAreRefused) {
  const Folder folder;
  EXPECT_THAT(refusal(TIDEPOOL_SERVER, {"--check", folder.write("game.toml", "[game]\nrules = \"chess\"\n")}),
              HasSubstr(R"(game.toml: rules is "chess", expected "arena")"));
}

TEST(CommandLine, VariablesStandInForFlagsAndAFlagWins) {
  const std::string game = TIDEPOOL_ARENA "/game.toml";
  const Words environment{"TIDEPOOL_CHECK=" + game, "TIDEPOOL_SEED=7", "TIDEPOOL_TICK_RATE=60",
                          "TIDEPOOL_DURATION=", "TIDEPOOL_LOG_LEVEL=loud"};
  const nlohmann::json report = check({"--seed", "9", "--log-level", "error"}, environment);
  EXPECT_EQ(report["server"]["seed"], 9);
  EXPECT_EQ(report["game"]["tick_rate"], 60);
}

TEST(CommandLine, AServerWithNoSeedDrawsOneAndLogsIt) {
  const auto log_of = [](Words arguments) {
    arguments.insert(arguments.end(), {"--listen", "127.0.0.1:0", "--admin", "off", "--duration", "0.01"});
    Child server(TIDEPOOL_SERVER, std::move(arguments));
    EXPECT_EQ(server.wait(), 0) << server.errors();
    return server.errors();
  };
  const auto seed_in = [](const std::string& log) {
    return std::to_string(std::stoull(log.substr(log.find("seed ") + 5)));
  };
  const std::string drawn = seed_in(log_of({}));
  EXPECT_NE(seed_in(log_of({})), drawn);
  EXPECT_EQ(seed_in(log_of({"--seed", drawn})), drawn);
}

TEST(CommandLine, TheLogLevelAndTheGameComeFromVariablesToo) {
  Child server(TIDEPOOL_SERVER, {},
               {.environment = {std::string("TIDEPOOL_GAME=") + TIDEPOOL_FIXTURES "/tables/game.toml",
                                "TIDEPOOL_LOG_LEVEL=warning", "TIDEPOOL_LISTEN=127.0.0.1:0", "TIDEPOOL_ADMIN=off",
                                "TIDEPOOL_DURATION=0.1"}});
  EXPECT_EQ(server.wait(), 0);
  EXPECT_THAT(server.errors(), AllOf(HasSubstr("DT_NiagaraPool.csv"), Not(HasSubstr("listening"))));
}

TEST(CommandLine, ABadVariableIsNamed) {
  for (const std::string name : {"LISTEN", "SEED", "DURATION", "TICK_RATE", "STATUS_INTERVAL", "LOG_LEVEL"}) {
    EXPECT_THAT(refusal(TIDEPOOL_SERVER, {}, {"TIDEPOOL_" + name + "=nan"}), HasSubstr("TIDEPOOL_" + name));
  }
}

TEST(CommandLine, BadUsageNamesTheFlag) {
  for (const std::string flag : {"--seed", "--duration", "--no-such-flag"}) {
    for (const char* program : {TIDEPOOL_SERVER, TIDEPOOL_CLIENT}) {
      EXPECT_THAT(refusal(program, {flag + "=-1"}), HasSubstr(flag));
    }
  }
  EXPECT_THAT(refusal(TIDEPOOL_SERVER, {"--tick-rate", "129"}), HasSubstr("from 10 to 128"));
  EXPECT_THAT(refusal(TIDEPOOL_SERVER, {"a.toml", "--check", "b.toml"}), HasSubstr("--check"));
  EXPECT_THAT(refusal(TIDEPOOL_CLIENT, {"--bots", "many"}), HasSubstr("--bots"));
  EXPECT_THAT(refusal(TIDEPOOL_CLIENT, {"--connect", "7777"}), HasSubstr("HOST:PORT"));
}

TEST(CommandLine, EachProgramHasHelpAndAVersion) {
  for (const std::filesystem::path program : {TIDEPOOL_SERVER, TIDEPOOL_CLIENT, TIDEPOOL_OWN_SERVER}) {
    Child help(program, {"--help"});
    EXPECT_EQ(help.wait(), 0);
    EXPECT_THAT(help.output(), AllOf(HasSubstr("Usage: " + program.filename().string()), HasSubstr("--duration")));
    Child asked(program, {"--version"});
    EXPECT_EQ(asked.wait(), 0);
    EXPECT_EQ(asked.output(), program.filename().string() + " " + std::string(version()) + "\n");
  }
}

TEST(CommandLine, APortInUseFails) {
  const SilentPort taken;
  Child server = start_server({"--listen", taken.address()});
  EXPECT_EQ(server.wait(), 1);
  EXPECT_THAT(server.errors(), HasSubstr(taken.address() + ": the port is in use"));
}

TEST(CommandLine, ClosedPipesDoNotKillTheServer) {
  Child server(TIDEPOOL_SERVER,
               {"--listen", "127.0.0.1:0", "--admin", "off", "--duration", "0.5", "--status-interval", "0.1"},
               {.broken_pipes = true});
  EXPECT_EQ(server.wait(), 0);
  Child checker(TIDEPOOL_SERVER, {"--check", TIDEPOOL_ARENA "/game.toml"}, {.broken_pipes = true});
  EXPECT_EQ(checker.wait(), 1);
}

}  // namespace
}  // namespace tidepool::testing
